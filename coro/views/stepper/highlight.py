"""Source as lines of coloured words, which the renderer shows as text.

Pygments would do, but its lexer takes longer to load than all the rest of the views.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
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


def words(text: str) -> Iterator[Word]:
    for word in WORDS.finditer(text):
        yield word.lastgroup or ("keyword" if iskeyword(word[0]) else ""), word[0]


@lru_cache(maxsize=256)
def highlight(source: tuple[str, ...]) -> list[list[Word]]:
    """The words of each line."""
    lines: list[list[Word]] = [[]]
    for kind, text in words("".join(f"{line}\n" for line in source)):
        for number, piece in enumerate(text.split("\n")):
            if number:
                lines.append([])
            line = lines[-1]
            if line and line[-1][0] == kind:
                line[-1] = kind, line[-1][1] + piece
            elif piece:
                line.append((kind, piece))
    return lines[:-1]
