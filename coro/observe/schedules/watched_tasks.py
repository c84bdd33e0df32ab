"""The tasks of a search on coro's scheduler, which tell what the program looks at."""

import sys
from typing import Any

from coro.clock import Timer
from coro.observe.schedules.gaps import is_machinery, note
from coro.observe.schedules.lookout import watched
from coro.task import Task


class WatchedTask(Task):
    __slots__ = ()

    def step(self) -> Any:
        return watched(Task.step, self)


def _note_a_look_at(task: Task) -> None:
    """Here a task sleeps until it is chosen. In a real run it may be ready sooner."""
    if not is_machinery(sys._getframe(2).f_code.co_filename):
        if isinstance(task.waits_for, Timer):
            note("state")


def _telling(name: str) -> property:
    slot = vars(Task)[name]

    def read(task: Task) -> Any:
        _note_a_look_at(task)
        return slot.__get__(task)

    return property(read, slot.__set__)


class Sleeper(WatchedTask):
    """A task becomes one when it first sets a timer, so that the others stay quick."""

    __slots__ = ()
    state: Any = _telling("state")
    waits_for: Any = _telling("waits_for")

    def __repr__(self) -> str:
        _note_a_look_at(self)
        return super().__repr__()
