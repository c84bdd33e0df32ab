"""Source as lines of coloured words, which the renderer shows as text."""

from functools import lru_cache

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Literal, Name, Operator

Word = tuple[str, str]  # a CSS class, or nothing, and the text

KINDS = [
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (Name.Function, "defined"),
    (Literal, "literal"),
    (Comment, "comment"),
]
PAUSES = ("yield", "yield from", "await")


@lru_cache(maxsize=256)
def highlight(source: tuple[str, ...]) -> list[list[Word]]:
    """The words of each line."""
    if not source:
        return []
    text = "\n".join(source)
    lines: list[list[Word]] = [[]]
    for _, token, words in PythonLexer().get_tokens_unprocessed(text + "\n"):
        kind = next((kind for family, kind in KINDS if token in family), "")
        if kind == "keyword" and words in PAUSES:
            kind = "pause"
        for number, piece in enumerate(words.split("\n")):
            if number:
                lines.append([])
            line = lines[-1]
            if line and line[-1][0] == kind:
                line[-1] = kind, line[-1][1] + piece
            elif piece:
                line.append((kind, piece))
    return lines[:-1]
