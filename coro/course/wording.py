"""Putting values, differences and errors into words that are the same on every run."""

import linecache
import re
import reprlib
import traceback
from itertools import groupby

from coro.course.guard import Guard, owner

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
    text = value.__name__ if isinstance(value, type) else plain(_SHORT.repr(value))
    return code(text)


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
        last = traceback.TracebackException(type(link), link, None)
        last.__notes__ = []
        summary = plain("".join(last.format_exception_only()).strip(), 800)
        parts.append("\n".join([*lines, re.sub(r"^[\w.]+\.(?=\w+(:|$))", "", summary)]))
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
