"""Quoting a learner's values and errors, briefly and the same on every run."""

import linecache
import re
import reprlib
import traceback
from itertools import groupby

from coro.course.checker.guard.isolation import tried
from coro.course.checker.guard.limits import owner
from coro.observe.tracebacks import error_line

_SHORT = reprlib.Repr()
_SHORT.maxlist = _SHORT.maxtuple = _SHORT.maxset = _SHORT.maxdeque = 20
_SHORT.maxdict = 10
_SHORT.maxstring = _SHORT.maxother = 160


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


def asking(function: str, name: str, *numbers: int) -> str:
    """A call of one of the course's functions that runs in any cell as it stands."""
    arguments = ", ".join([f'"{name}"', *map(str, numbers)])
    return code(f"from coro.course import {function}; {function}({arguments})")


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
