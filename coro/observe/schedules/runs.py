"""What the search, `Playthrough` and `ManualStepper` need of a program."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from contextlib import ExitStack
from typing import Any, Literal, NamedTuple

from coro.observe.trace import Trace

# One entry of a schedule. Only the run that offered it knows how to read it.
Choice = Hashable
Choices = tuple[Choice, ...]

# In the middle of a step, `pick(n)` says which of the `n` members that are left in a
# set comes next. If any pick is not 0, `(ORDER, *picks)` comes before the step.
Pick = Callable[[int], int]
ORDER = "order"
# At the start of a schedule, `(HASHES, ...)` reorders the program's own sets of tasks.
HASHES = "hashes"


def first(members: int) -> int:
    return 0


Kind = Literal[
    "run",  # a ready task takes a step; with no task named, whichever is next
    "resume",  # a task's sleep ends, and it takes a step
    "wake",  # a task's sleep ends, and no more
    "rouse",  # on asyncio, where that is how every sleep ends: it joins the queue
    "timeout",  # a task's deadline passes
    "timer",  # a timer that belongs to no task rings
    "cancel",  # a task of `cancel_anywhere` is cancelled
]


class Meaning(NamedTuple):
    """What a choice does."""

    kind: Kind
    task: int | None
    plain: bool  # whether it could happen next if every wait took the time it states
    which: int = 1  # among that task's deadlines, or the timers of none; soonest first

    @property
    def is_step(self) -> bool:
        return self.kind in ("run", "resume")


class Ending(NamedTuple):
    """How a run stands. It can have failures and be in a deadlock too."""

    failures: dict[int, BaseException]  # by task, those that nobody heard of
    deadlock: bool
    stopped: bool  # it could go on
    outcome: Any = None  # only if it has finished

    @property
    def finished(self) -> bool:
        return not (self.failures or self.deadlock or self.stopped)


class Run(ABC):
    """One run of a program, in which nothing happens until it is chosen."""

    choices: Choices  # what can happen next; empty once the run is over
    plain = 1  # how many of those, from the first, a search tries before any detour

    @abstractmethod
    def meaning(self, choice: Choice) -> Meaning:
        """What one of `choices` does."""

    @abstractmethod
    def take(self, choice: Choice, pick: Pick = first) -> bool:
        """Make it happen. False if it cannot, and the run is then of no more use."""

    @abstractmethod
    def ending(self) -> Ending:
        """How the run stands now."""

    @abstractmethod
    def abandon(self) -> None:
        """Close the tasks that are left, so that none cleans up during a later run."""

    def matters(self, step: int) -> bool:
        """False if the run has shown that a detour at this step finds nothing new."""
        return True

    def trace(self) -> Trace:
        """The trace so far, if the run was started as a recorded one."""
        raise NotImplementedError


class Program(ABC):
    """Something that can be run many times, each time from the same start."""

    patience: float = math.inf  # After so many choices, a run's first choice is fair.

    @abstractmethod
    def start(self, *, recorded: bool = False) -> Run:
        """A fresh run."""

    @abstractmethod
    def not_repeatable(self, difference: str) -> Exception:
        """The error for two runs that made the same choices and yet differed."""

    def prepare(self, undo: ExitStack) -> None:  # noqa: B027
        """Do once what each of many runs would do."""

    def other_hashes(self) -> Sequence[Choice]:
        """Other orders for its own sets of tasks, if its runs have had any."""
        return ()

    def with_hashes(self, entry: Any) -> "Program":
        """The same program with one of those."""
        raise ValueError(f"{entry!r} fits only a program on asyncio.")
