"""Errors as text: the program's own frames, and no folder names."""

import linecache
import os
import sys
import traceback
from asyncio import CancelledError
from collections.abc import Callable
from contextlib import suppress
from dis import opmap
from itertools import groupby
from types import TracebackType

from coro.observe.frames.ownership import is_shown
from coro.observe.values.privacy import said_by
from coro.observe.values.reprs import PLAIN, attributes, shorten, show

MOST_FRAMES = 30  # the innermost, of each error
MOST_ERRORS = 5  # in one chain, and in one group
DEEPEST_GROUP = 3
LONGEST = 10_000  # characters

Keep = Callable[[str], bool]

_TIMEOUTS = "asyncio.tasks", "coro.timeouts"  # asyncio's own chains a cancellation
_CAUSE = "The above exception was the direct cause of the following exception:"
_CONTEXT = "During handling of the above exception, another exception occurred:"


def error_line(error: BaseException) -> str:
    """An exception as the last line of its traceback."""
    name, message = type(error).__name__, _message(error)
    return shorten(f"{name}: {message}" if message else name, 500)


def _message(error: BaseException) -> str:
    """`str(error)`, unless that would run some of the program's code."""
    code = getattr(type(error).__str__, "__code__", None)
    if issubclass(type(error), BaseExceptionGroup | SyntaxError) and code is None:
        return str(error)
    if all(type(each) in PLAIN for each in error.args):
        if not (code and is_shown(code.co_filename)):
            with suppress(Exception):
                return str(error)
    if code:  # its arguments may hold what its own `__str__` keeps back
        said = said_by(type(error))
        return ", ".join(f"{k}={show(v)}" for k, v in attributes(error) if k in said)
    return ", ".join(each if type(each) is str else show(each) for each in error.args)


def is_a_new_timeout(error: BaseException, link: TracebackType | None) -> bool:
    """Whether a timeout has just made it, and the program has not passed it on yet."""
    if type(error) is not TimeoutError or link is None:
        return False
    left = {frame for frame, _ in traceback.walk_tb(link)}
    left -= {frame for frame, _ in traceback.walk_stack(sys._getframe())}
    if any(is_shown(frame.f_code.co_filename) for frame in left):
        return False
    while link.tb_next:
        link = link.tb_next
    made = link.tb_frame.f_code.co_code[link.tb_lasti] == opmap["RAISE_VARARGS"]
    by_a_timeout = link.tb_frame.f_globals.get("__name__") in _TIMEOUTS
    return (made and by_a_timeout) or isinstance(error.__cause__, CancelledError)


def format_traceback(error: BaseException, keep: Keep = is_shown) -> str:
    """As Python would print it, with the frames of the files that `keep` accepts."""
    text = "".join(f"{line}\n" for line in _chain(error, keep, DEEPEST_GROUP))
    return text if len(text) <= LONGEST else f"… (cut short)\n{text[-LONGEST:]}"


def _chain(error: BaseException, keep: Keep, depth: int) -> list[str]:
    links: list[tuple[BaseException, str]] = []  # each error, and what followed it
    seen: set[int] = set()
    link: BaseException | None = error
    joint = ""
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        links.append((link, joint))
        if link.__cause__ is not None:
            link, joint = link.__cause__, _CAUSE
        else:
            link, joint = (
                None if link.__suppress_context__ else link.__context__,
                _CONTEXT,
            )
    if (skipped := len(links) - MOST_ERRORS) > 0:
        first = links[-1][0], f"… {skipped:,} more errors followed from it, and then:"
        links[MOST_ERRORS - 1 :] = [first]
    lines: list[str] = []
    for link, joint in reversed(links):
        lines += [*_one(link, keep, depth), *["", joint, ""] * bool(joint)]
    return lines


def _one(error: BaseException, keep: Keep, depth: int) -> list[str]:
    places = [
        (frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if keep(frame.f_code.co_filename)
    ]
    runs = [(place, len(list(repeats))) for place, repeats in groupby(places)]
    lines = ["Traceback (most recent call last):"] * bool(runs)
    for (path, line, function), repeats in runs[-MOST_FRAMES:]:
        name = "cell" if "ipykernel_" in path else os.path.basename(path)
        lines.append(f'  File "{name}", line {line}, in {function}')
        if source := linecache.getline(path, line or 0).strip():
            lines.append(f"    {shorten(source, 200)}")
        if repeats > 1:
            lines.append(f"  [The same line, {repeats - 1:,} more times]")
    lines.append(error_line(error))
    notes = dict(attributes(error)).get("__notes__", ())
    lines += [note for note in notes if type(note) is str]
    if issubclass(type(error), BaseExceptionGroup) and depth:
        members = error.exceptions  # type: ignore[attr-defined]
        for number, member in enumerate(members[:MOST_ERRORS], start=1):
            lines.append(f"+- {number} of {len(members):,}")
            lines += [f"| {line}" for line in _chain(member, keep, depth - 1)]
    return lines
