"""A task: one coroutine, and what the scheduler must remember between its steps."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import Any

from coro.cleanup import Grace
from coro.coroutines import Resumable

Undo = Callable[[], object]


class State(StrEnum):
    READY = "ready"
    RUNNING = "running"
    BLOCKED = "blocked"
    DONE = "done"
    FAILED = "failed"
    KILLED = "killed"

    def __repr__(self) -> str:
        return repr(self.value)


READY, RUNNING, BLOCKED, DONE, FAILED, KILLED = State


def keep_answer() -> None:
    """The `undo` of a call that cannot be taken back: the task must hear its answer."""


@dataclass(slots=True, eq=False, repr=False)
class Task:
    """A coroutine that a scheduler runs. `Scheduler.spawn` and `fork` make them."""

    id: int
    coroutine: Resumable
    name: str
    priority: float
    state: State = READY

    # What the next step puts in at the task's yield.
    send_value: Any = None
    throw_error: BaseException | None = None

    # What it is blocked on, and how to take back its call if it is killed.
    waits_for: object = None
    undo: Undo | None = None
    held_kill: Grace | None = None

    # How it ended, whom to tell, and how many have been told of its error.
    result: Any = None
    error: BaseException | None = None
    waiters: "dict[Task, Callable[[Task], object]]" = field(default_factory=dict)
    heard: int = 0

    # The errors whose clean-up a kill cut short, and the one that it was handling.
    cut_short: list[BaseException] = field(default_factory=list)
    handling: BaseException | None = None

    def __hash__(self) -> int:
        """Not by its address, so that a set of tasks has one order in every run."""
        return self.id

    def step(self) -> Any:
        """Run to the next yield, and return what was yielded."""
        value, error = self.send_value, self.throw_error
        self.send_value = self.throw_error = self.undo = None
        try:
            if error is None:
                return self.coroutine.send(value)
            return self.coroutine.throw(error)
        except StopIteration as stop:
            self.state, self.result = DONE, stop.value
        except BaseException as ending:
            self.state, self.error = FAILED, ending
        del error  # Its traceback holds this frame, which would make a cycle.

    def on_end(self, waiter: "Task", tell: "Callable[[Task], object]") -> Undo:
        """Have `tell(self)` called when it ends. Returns the way to undo that."""
        self.waiters[waiter] = tell
        return partial(self.waiters.pop, waiter)

    def tell_waiters(self) -> None:
        """Tell those that wait for it that it has ended."""
        for waiter in list(self.waiters):
            if waiter in self.waiters:  # Telling one can kill another.
                self.waiters.pop(waiter)(self)

    @property
    def ended(self) -> bool:
        """Whether it is done, failed or killed."""
        return self.state in (DONE, FAILED, KILLED)

    @property
    def label(self) -> str:
        """How messages name it."""
        return f"`{self.name}` (task {self.id})"

    def __repr__(self) -> str:
        return f"<Task {self.id} {self.name}: {self.state}>"
