"""What a program can depend on that no schedule chooses, and where it does so."""

import os
import sys
import threading
from functools import cache
from traceback import walk_stack
from typing import Literal, NamedTuple

import coro
from coro.observe.frames.ownership import is_shown

Gap = Literal["clock", "chance", "outside", "state", "delays", "set"]

# Each ends the repr of an Exploration. `at` is empty, or a place in brackets.
WARNINGS: dict[Gap, str] = {
    "clock": "but it reads the clock{at}, so real runs may end in other ways",
    "chance": "but it draws a random number{at}, and others may give more",
    "outside": "but it uses a thread, a process or a socket{at}, which may give more",
    "state": "but it looks at whether a sleep has ended{at}, which may give more",
    "delays": "but the lengths of its waits change from run to run",
    "set": "but it has tasks in a set{at}, and another order of them may give more",
}


class Place(NamedTuple):
    """A line of the program."""

    function: str
    file: str
    line: int

    def __str__(self) -> str:
        return f"`{self.function}`, line {self.line}"


Gaps = dict[Gap, Place | None]  # each with the first line that showed it


class _Current(threading.local):
    gaps: Gaps | None = None  # of the run that a search is making in this thread


current = _Current()


def note(gap: Gap) -> None:
    """The code that is running has just shown this gap."""
    if current.gaps is not None and gap not in current.gaps:
        current.gaps[gap] = place()


def place() -> Place | None:
    """The program's innermost line that is running, or else an installed library's."""
    places = []
    for frame, line in walk_stack(sys._getframe()):
        code = frame.f_code
        if not is_machinery(code.co_filename):
            places.append(Place(code.co_name, code.co_filename, line))
        elif code.co_name == "watched":  # The frames beyond it are the caller's.
            own = [each for each in places if is_shown(each.file)]
            installed = [each for each in places if "-packages" in each.file]
            return next(iter(own + installed), None)
    return None


@cache
def is_machinery(filename: str) -> bool:
    """Whether the file is coro's own, and not one of the course's examples."""
    ours = filename.startswith(os.path.join(os.path.dirname(coro.__file__), ""))
    return ours and not is_shown(filename)
