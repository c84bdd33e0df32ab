"""One run of a `setup`, in which the caller picks each step."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from coro.clock import TickClock
from coro.scheduler import Scheduler
from coro.task import Task

Setup = Callable[[Scheduler], Any]


class Chooser:
    """A policy that runs the task that it is told to."""

    def __init__(self) -> None:
        self.tasks: dict[int, Task] = {}
        self.next = 0

    def push(self, task: Task) -> None:
        self.tasks[task.id] = task

    def pop(self) -> Task:
        return self.tasks.pop(self.next)

    def __len__(self) -> int:
        return len(self.tasks)


class ChosenRun:
    """A fresh scheduler, filled by `setup`."""

    def __init__(self, setup: Setup) -> None:
        if not callable(setup):
            raise TypeError(
                "setup must be a function that takes a scheduler and spawns tasks on "
                f"it, but got a {type(setup).__name__}."
            )
        self.chooser = Chooser()
        self.scheduler = Scheduler(self.chooser, TickClock())
        self._outcome = setup(self.scheduler)
        if not self.scheduler.tasks:
            raise ValueError(
                "setup spawned no task. It must be a plain function that calls "
                "`spawn` on the scheduler that it is given."
            )
        # A one-line setup such as `lambda s: s.spawn(...)` returns tasks by accident.
        returned = self._outcome
        parts = returned if isinstance(returned, (list, tuple)) else [returned]
        if parts and all(isinstance(part, Task) for part in parts):
            self._outcome = None
        if self._outcome is not None and not callable(self._outcome):
            raise TypeError(
                "setup must return nothing, or a function that gives the outcome at "
                f"the end, but it returned a {type(self._outcome).__name__}. Did you "
                "mean `return lambda: ...`?"
            )

    def choices(self) -> list[int]:
        """The tasks that can run next, after time has jumped if it must."""
        return sorted(self.chooser.tasks) if self.scheduler.idle() else []

    def step(self, id: int) -> None:
        """Run one step of this task, which must be among the choices."""
        self.chooser.next = id
        self.scheduler.step()

    def outcome(self) -> Any:
        return None if self._outcome is None else self._outcome()

    def abandon(self) -> None:
        """Close the tasks that are left, so that none cleans up during a later run."""
        if not self.scheduler.tasks:
            return
        with warnings.catch_warnings(action="ignore"):
            for task in list(self.scheduler.tasks.values()):
                for _ in range(10):  # a `finally` that yields refuses a close
                    with suppress(Exception):
                        task.coroutine.close()
                        break
        self.scheduler.sockets.close()


def not_repeatable(difference: str) -> RuntimeError:
    return RuntimeError(
        f"setup does not repeat itself: {difference}. Make all that the tasks change "
        "(lists, accounts, locks) inside setup, and give any randomness a seed."
    )
