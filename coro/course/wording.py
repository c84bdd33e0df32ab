"""Putting values, differences and errors into words that are the same on every run."""

import linecache
import re
import reprlib
import traceback
from itertools import groupby

from coro.course.guard import Guard, owner
from coro.course.isolation import tried
from coro.observe.reprs import error_line

_SHORT = reprlib.Repr()
_SHORT.maxlist = _SHORT.maxtuple = _SHORT.maxset = _SHORT.maxdeque = 20
_SHORT.maxdict = 10
_SHORT.maxstring = _SHORT.maxother = 160

_SHOULD = {
    "is": "be",
    "gives": "give",
    "yields": "yield",
    "returns": "return",
    "raises": "raise",
}
_DID = {
    "is": "was",
    "gives": "gave",
    "yields": "yielded",
    "returns": "returned",
    "raises": "raised",
}


def plain(text: str, limit: int = 400) -> str:
    """Drop addresses, and cut the text short."""
    text = re.sub(r" at 0x[0-9a-fA-F]+|\w+\.<locals>\.|__main__\.", "", text[:5000])
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quote(value: object) -> str:
    """A short repr between backticks."""
    if isinstance(value, type):
        return code(value.__name__)
    text = tried(lambda: _SHORT.repr(value)) or f"<{type(value).__name__}>"
    return code(plain(text))


def code(text: str) -> str:
    """Mark any text as code, even text that holds backticks."""
    text = text.replace("\n", " ")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"`{text}`" if fence == "`" else f"{fence} {text} {fence}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def should(what: str, how: str, value: object) -> str:
    """Say what was expected, as the first half of a sentence."""
    if how == "happens":
        return f"the next thing should be that {what}"
    return f"{what} should {_SHOULD[how]} {quote(value)}"


def did(what: str, how: str, value: object) -> str:
    """Say what was seen."""
    return what if how == "happens" else f"{what} {_DID[how]} {quote(value)}"


def first_unequal(expected: object, actual: object) -> str:
    """Point into two lists that are too long to compare at a glance."""
    if not (isinstance(expected, list) and isinstance(actual, list)):
        return ""
    pairs = enumerate(zip(expected, actual, strict=False))
    if len(expected) > 5 and (
        at := tried(lambda: [i for i, (a, b) in pairs if a != b])
    ):
        wanted, seen = quote(expected[at[0]]), quote(actual[at[0]])
        return f" They part at index {at[0]}: {seen} in place of {wanted}."
    return ""


def own_traceback(error: BaseException) -> str:
    """The error and its cause, with the learner's frames only and no file names."""
    parts = []
    for link in filter(None, (error.__cause__, error)):
        places = [
            (frame.f_code.co_filename, frame.f_code.co_name, line)
            for frame, line in traceback.walk_tb(link.__traceback__)
            if owner(frame.f_code.co_filename) == "learner"
        ]
        lines = [where(*place) for place, _ in groupby(places)]
        if len(lines) > 8:
            lines[2:-5] = [f"… {len(lines) - 7} more calls …"]
        parts.append("\n".join([*lines, plain(error_line(link), 500)]))
    return "\n\nwhich led to\n\n".join(parts)


def where(filename: str, function: str, line: int) -> str:
    source = plain(linecache.getline(filename, line or 0).strip())
    return f"In {function}, line {line}:\n    {source}".rstrip()


def why_stopped(guard: Guard) -> str:
    """Say which limit an answer ran into, to follow "your code"."""
    if guard.exceeded == "memory":
        return "kept taking more memory, so it was stopped"
    if guard.exceeded == "seconds":
        return "was still busy or waiting after some seconds, so it was stopped"
    return "kept running with no sign of ending, so it was stopped"
