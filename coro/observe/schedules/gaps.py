"""What a program can depend on that no schedule chooses, and where it does so."""

import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import Literal, NamedTuple

import coro
from coro.observe.frames.ownership import is_shown
from coro.observe.messages import say

Gap = Literal[
    "clock", "real clock", "chance", "thread", "outside", "state", "delays", "set"
]


class Place(NamedTuple):
    """A line of the program."""

    function: str
    file: str
    line: int

    def __str__(self) -> str:
        return say("`{name}`, line {line}", name=self.function, line=self.line)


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
    return say("{sentence} ({place})", sentence=sentence, place=at) if at else sentence


class _Current(threading.local):
    gaps: Gaps | None = None  # of the run that a search is making in this thread
    # On asyncio, what a clock of the `time` module says in this run.
    read_clock: Callable[[Callable[[], float]], float] | None = None


current = _Current()


def note(gap: Gap, otherwise: Place | None = None) -> None:
    """The code that is running has just shown this gap."""
    if current.gaps is not None and gap not in current.gaps:
        current.gaps[gap] = place() or otherwise


def place() -> Place | None:
    """The program's innermost line that is running, or else an installed library's."""
    frames = []
    for frame, line in walk_stack(sys._getframe()):
        code = frame.f_code
        if code.co_name == "watched" and is_machinery(code.co_filename):
            return innermost(frames)  # The frames beyond it are the caller's.
        frames.append((frame, line))
    return None


def innermost(frames: list[tuple[FrameType, int]]) -> Place | None:
    """Of frames with their lines, from the inside out."""
    places = [Place(f.f_code.co_name, f.f_code.co_filename, n) for f, n in frames]
    own = [each for each in places if is_shown(each.file)]
    installed = [
        each
        for each in places
        if "-packages" in each.file and not is_machinery(each.file)
    ]
    return next(iter(own + installed), None)


def raised_at(error: BaseException) -> Place | None:
    return innermost(list(walk_tb(error.__traceback__))[::-1])


@cache
def is_machinery(filename: str) -> bool:
    """Whether the file is coro's own, and not one of the course's examples."""
    ours = filename.startswith(os.path.join(os.path.dirname(coro.__file__), ""))
    return ours and not is_shown(filename)
