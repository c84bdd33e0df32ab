"""The system calls. Each is a class, in lower case since tasks use it as a verb."""

from functools import partial
from selectors import EVENT_READ, EVENT_WRITE
from socket import socket

from coro import mistakes
from coro.cleanup import errors_leaving
from coro.coroutines import name_of
from coro.errors import TaskKilled, as_one, mention_earlier
from coro.requests import Runnable, SysCall
from coro.scheduler import Scheduler
from coro.task import DONE, Task, keep_answer


class getpid(SysCall):
    """Answers with the caller's id."""

    def handle(self, task: Task, scheduler: Scheduler) -> int:
        return task.id


class fork(SysCall):
    """Starts a new task, and answers with it. It may outlive the caller."""

    def __init__(
        self, coroutine: Runnable, *, name: str | None = None, priority: float = 0
    ) -> None:
        self.coroutine = mistakes.fresh(coroutine, "fork")
        self._options = name, priority

    def handle(self, task: Task, scheduler: Scheduler) -> Task:
        name, priority = self._options
        task.undo = keep_answer  # A kill must not leave a child that nobody knows of.
        return scheduler.spawn(self.coroutine, name=name, priority=priority)

    def __repr__(self) -> str:
        return f"fork({name_of(self.coroutine)}(...))"


class kill(SysCall):
    """Kills a task. Answers False if it is unknown or has ended."""

    def __init__(self, task_or_id: Task | int) -> None:
        self.target = task_or_id

    def handle(self, task: Task, scheduler: Scheduler) -> bool:
        return scheduler.kill(self.target)


class wait(SysCall):
    """Answers with a task's result once it has ended, or raises its error."""

    def __init__(self, task_or_id: Task | int) -> None:
        self.target = task_or_id

    def handle(self, task: Task, scheduler: Scheduler) -> None:
        if isinstance(self.target, Task) and self.target.ended:
            tell_ending(scheduler, task, self.target)
            return
        target = scheduler.find(self.target)
        if target is None:
            raise LookupError(
                f"wait() found no live task {self.target!r} in this scheduler. To wait "
                "for one that may have ended, pass the Task and not its id."
            )
        undo = target.on_end(task, partial(tell_ending, scheduler, task))
        scheduler.block(task, target, undo)


def tell_ending(scheduler: Scheduler, waiter: Task, target: Task) -> None:
    """Answer `waiter` with the way that `target` ended."""
    if target.state is DONE:
        scheduler.wake(waiter, target.result)
        return
    error = target.error
    if error is None:
        error = TaskKilled(f"{target.label} was killed")
        if cause := as_one(target.cut_short) or target.handling:
            error.__cause__ = cause
        mention_earlier(error, errors_leaving(waiter.coroutine))
    # If the waiter is killed before its turn, the error must not vanish with it.
    scheduler.failures.claim(target)
    undo = partial(scheduler.failures.unclaim, target)
    scheduler.wake(waiter, error=error, undo=undo)


class sleep(SysCall):
    """Blocks the caller for a time. `sleep(0)` only gives up the turn."""

    def __init__(self, seconds: float) -> None:
        self.seconds = mistakes.number(seconds, "seconds", least=0)

    def handle(self, task: Task, scheduler: Scheduler) -> None:
        if self.seconds:
            deadline = scheduler.clock.after(self.seconds)
            timer = scheduler.timers.add(deadline, partial(scheduler.wake, task), task)
            scheduler.block(task, timer, timer.cancel)


class SocketCall(SysCall):
    """A call about one socket."""

    def __init__(self, sock: socket) -> None:
        if not hasattr(sock, "fileno"):
            raise TypeError(f"sock must be a socket, but got {sock!r}.")
        self.sock = sock

    def __repr__(self) -> str:
        return f"{name_of(self)}(<socket>)"


class SocketWait(SocketCall):
    _event: int

    def handle(self, task: Task, scheduler: Scheduler) -> None:
        wake = partial(scheduler.wake, task)
        scheduler.block(task, self, scheduler.sockets.add(self.sock, self._event, wake))


class wait_readable(SocketWait):
    """Blocks the caller until the socket has data, a client, or an end of file."""

    _event = EVENT_READ


class wait_writable(SocketWait):
    """Blocks the caller until the socket has room for more data."""

    _event = EVENT_WRITE
