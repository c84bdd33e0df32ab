"""What a program can depend on that no schedule chooses, and where it does so."""

import asyncio
import os
import sys
import threading
from functools import cache
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import Any, Literal

import coro
from coro.observe.facts import Place
from coro.observe.frames.ownership import is_shown
from coro.observe.frames.places import file_name
from coro.observe.messages import say

Gap = Literal[
    "clock", "real clock", "chance", "thread", "outside", "state", "delays", "set"
]


Gaps = dict[Gap, Place | None]  # each with the first line that showed it


def warning(gap: Gap, at: Place | None) -> str:
    """What the gap means for the result of a search."""
    sentence = {
        "clock": say("The program reads the clock, so a slower run may end otherwise."),
        "real clock": say(
            "The program reads a clock that does not move with the waits, so a result "
            "may be one that no real run has. Use `time.monotonic()` or `time.time()`."
        ),
        "chance": say("The program draws a random number, and others may give more."),
        "thread": say(
            "Each function for a thread ran whole. Races inside threads were not "
            "searched."
        ),
        "outside": say(
            "The program uses a thread, a process or a socket, which may give more."
        ),
        "state": say(
            "The program looks at whether a sleep has ended, which may give more."
        ),
        "delays": say("The lengths of the program's waits change from run to run."),
        "set": say(
            "The program has tasks in a set, and another order of them may give more."
        ),
    }[gap]
    return located(sentence, at)


def located(sentence: str, at: Place | None) -> str:
    if at is None:
        return sentence
    holes = {"sentence": sentence, "name": at.function, "line": at.line}
    if at.file:
        return say("{sentence} (`{name}`, {file}:{line})", file=at.file, **holes)
    return say("{sentence} (`{name}`, line {line})", **holes)


class _Current(threading.local):
    lookout: Any = None  # of the run that a search is making in this thread
    loop: Any = None  # of a run on asyncio, with whose waits the clocks of `time` move


current = _Current()


def note(gap: Gap, otherwise: Place | None = None) -> None:
    """The code that is running has just shown this gap."""
    if current.lookout is not None and gap not in current.lookout.found:
        current.lookout.found[gap] = place() or otherwise


def place() -> Place | None:
    """The program's innermost line that is running, or else an installed library's."""
    frames: list[tuple[FrameType, int]] = []
    for frame, line in walk_stack(sys._getframe()):
        code = frame.f_code
        if code.co_name == "watched" and is_machinery(code.co_filename):
            return innermost(frames)  # The frames beyond it are the caller's.
        frames.append((frame, line))
    return None


def innermost(frames: list[tuple[FrameType, int]]) -> Place | None:
    """Of frames with their lines, from the inside out."""
    for wanted in is_shown, _is_installed:
        for frame, line in frames:
            if wanted(frame.f_code.co_filename):
                return Place(file_name(frame), line, frame.f_code.co_name)
    return None


def _is_installed(filename: str) -> bool:
    return "-packages" in filename and not is_machinery(filename)


def raised_at(error: BaseException) -> Place | None:
    return innermost(list(walk_tb(error.__traceback__))[::-1])


@cache
def is_machinery(filename: str) -> bool:
    """Whether the file is coro's own, and not one of the course's examples."""
    ours = filename.startswith(os.path.join(os.path.dirname(coro.__file__), ""))
    return ours and not is_shown(filename)


@cache
def is_known(filename: str) -> bool:
    """Whether the file is coro's own, or asyncio's."""
    return is_machinery(filename) or filename.startswith(asyncio.__path__[0])
