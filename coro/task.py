"""A task: one coroutine, and what the scheduler must remember between its steps."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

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


class Task:
    """A coroutine that a scheduler runs. `Scheduler.spawn` and `fork` make them."""

    __slots__ = (
        "coroutine",
        "error",
        "heard",
        "id",
        "name",
        "priority",
        "result",
        "send_value",
        "state",
        "throw_error",
        "undo",
        "waiters",
        "waits_for",
    )

    def __init__(
        self, id: int, coroutine: Resumable, name: str, priority: float
    ) -> None:
        self.id = id
        self.coroutine = coroutine
        self.name = name
        self.priority = priority
        self.state = READY

        # What the next step puts in at the task's yield.
        self.send_value: Any = None
        self.throw_error: BaseException | None = None

        # What it is blocked on, and how to take back its call if it is interrupted.
        self.waits_for: object = None
        self.undo: Undo | None = None

        # How it ended, whom to tell, and how many have been told of its error.
        self.result: Any = None
        self.error: BaseException | None = None
        self.waiters: dict[Task, Callable[[Task], object]] | None = None
        self.heard = 0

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
