"""Why tasks wait and why runs end, as data. `wording.py` puts these into words."""

from typing import Literal, NamedTuple


class Who(NamedTuple):
    """A task."""

    id: int
    name: str


WaitKind = Literal[
    "sleep",
    # For `Wait.tasks`: one of them, those that it gathered, its TaskGroup, or several.
    "task",
    "gather",
    "group",
    "tasks",
    # For what `Wait.name` names. "item", "room" and "join" are waits on a queue.
    "lock",
    "item",
    "room",
    "join",
    "event",
    "semaphore",
    "condition",
    "barrier",
    "future",
    # For the world outside. With "library", `Wait.name` is the package that waits.
    "readable",
    "writable",
    "socket",
    "thread",
    "process",
    "library",
    # On a learner's scheduler: for the answer to the call `Wait.name`, or to be queued.
    "answer",
    "queueing",
    # `Wait.name` is what a system call of the learner's gave to `block`.
    "other",
]
ResourceKind = Literal["lock", "semaphore", "event", "channel", "queue", "global"]


class Wait(NamedTuple):
    """What a blocked task waits for."""

    kind: WaitKind
    name: str = ""
    on: ResourceKind | None = None
    tasks: tuple[Who, ...] = ()  # the first few
    until: float | None = None  # a sleeper's deadline
    # If `name` is only this task's own for a lock or the like: what all tasks share.
    known_as: str = ""
    deadline: float | None = None  # at which a timeout will end it


class Place(NamedTuple):
    """A line of code. A cell's has no `file`."""

    file: str
    line: int
    function: str


class Taker(NamedTuple):
    """A task that has acquired a semaphore, and has not itself released it."""

    task: Who
    place: Place | None
    ended: bool


class Stuck(NamedTuple):
    """A task that cannot go on. It has no `wait` if it fell out of the ready queue."""

    task: Who
    wait: Wait | None
    holder: Who | None = None  # of the lock that it waits for
    holder_ended: bool = False
    unfinished: int = 0  # the items of a joined queue that got no `task_done`
    place: Place | None = None
    # Of its semaphore. None once it has been released by any but its takers.
    takers: tuple[Taker, ...] | None = ()


class Signal(NamedTuple):
    """The moment of Ctrl+C, SIGTERM or the stop button, before any clean-up."""

    step: int  # how many had begun
    time: float
    waiting: tuple[Stuck, ...]
    running: Who | None = None
    place: Place | None = None  # of the task that was running


class Failure(NamedTuple):
    """An error that reached nobody. One in a callback or a script has no `task`."""

    task: Who | None
    error: str  # the last line of its traceback
    step: int  # counted from 1, or 0 if it came before the first


class Halt(NamedTuple):
    """Why a recording ends before its run does. A "fault" is the recorder's own."""

    kind: Literal[
        "limit", "flood", "interrupt", "exit", "schedule", "unfinished", "fault"
    ]
    number: int = 0  # of steps, of characters printed, or of unfinished tasks
    tasks: tuple[Who, ...] = ()  # the first few that it concerns
    error: str = ""  # of a fault


class Cause(NamedTuple):
    """Where an exception that was raised inside an asyncio task came from.

    `task` cancelled it, failed in its TaskGroup, or was awaited and was cancelled.
    """

    kind: Literal[
        "task", "group", "awaited", "timeout", "shutdown", "interrupt", "callback"
    ]
    task: Who | None = None


class Remark(NamedTuple):
    """Something about a step of an asyncio program that its reader should not miss."""

    kind: Literal[
        "blocking",  # the step kept the loop for `seconds`
        "unawaited",  # the coroutine `name` was dropped before it began
        "abandoned",  # `tasks` were still running when the main task ended
        "circle",  # `tasks` now wait for one another
        "dropped",  # `gather` raised another error, and dropped this task's
        "received",  # the error `name` of `tasks` reached this task
        "caught",  # likewise, and this task did not fail with it
        "timeout",  # a timeout raised TimeoutError in this task, which went on
        "eager",  # `tasks` began at once, inside this step
    ]
    name: str = ""
    tasks: tuple[Who, ...] = ()
    seconds: float = 0


def ahead_of(stuck: Stuck) -> Who | None:
    """The one task that it waits for, or that holds its lock."""
    if stuck.wait and stuck.wait.kind == "task" and stuck.wait.tasks:
        return stuck.wait.tasks[0]
    return stuck.holder


def circle_in(stuck: tuple[Stuck, ...]) -> tuple[Who, ...]:
    """Tasks of which each waits for the next, and the last for the first."""
    awaited = {each.task.id: ahead for each in stuck if (ahead := ahead_of(each))}
    for task, *_ in stuck:
        path: dict[int, Who] = {}
        while task.id in awaited:
            path[task.id] = task
            task = awaited.pop(task.id)
        if task.id in path:
            return tuple(path.values())[list(path).index(task.id) :]
    return ()
