"""Source as lines of coloured words, which the renderer shows as text.

Pygments would do, but its lexer takes longer to load than all the rest of the views.
"""

import re
from functools import lru_cache
from itertools import groupby
from keyword import iskeyword

Word = tuple[str, str]  # a CSS class, or nothing, and the text

# A group's name is its class. Every character is in one match.
WORDS = re.compile(
    r"""(?P<comment> \#[^\n]* )
      | (?P<literal> (?i:[rbfut]{0,2})
                     (?: (?P<three>'{3}|"{3}) (?:\\.|[^\\])*? (?P=three)
                       | (?P<one>['"]) (?:\\.|[^\\\n])*? (?P=one) )
                   | \.?\d (?:[eE][-+]|[\w.])* )
      | (?P<pause> (?:yield\ from|yield|await)\b )
      | (?P<defined> (?<=\bdef\ )\w+ )
      | \w+ | .""",
    re.VERBOSE | re.DOTALL,
)


def kind_of(word: re.Match[str]) -> str:
    return word.lastgroup or ("keyword" if iskeyword(word[0]) else "")


@lru_cache(maxsize=256)
def highlight(source: tuple[str, ...]) -> list[list[Word]]:
    """The words of each line."""
    lines: list[list[Word]] = [[]]
    text = "".join(f"{line}\n" for line in source)
    for kind, words in groupby(WORDS.finditer(text), kind_of):
        first, *rest = "".join(word[0] for word in words).split("\n")
        lines[-1].append((kind, first))
        lines += [[(kind, piece)] for piece in rest]
    return [[word for word in line if word[1]] for line in lines[:-1]]
