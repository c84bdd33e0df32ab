"""`gather`: run several coroutines as tasks that do not outlive the call."""

from coro import mistakes
from coro.coroutines import Resumable, name_of
from coro.errors import Cancelled
from coro.requests import Helper, Request, Steps, SysCall
from coro.scheduler import Scheduler
from coro.syscalls import on_end, tell_ending
from coro.task import DONE, Task


def gather(*coroutines: Resumable | Request) -> Helper:
    """Give their results, in order. The first error kills the rest, then is raised."""
    return Helper("gather", _run([mistakes.fresh(c, "gather") for c in coroutines]))


def _run(coroutines: list[Resumable]) -> Steps:
    group = Group(coroutines)
    try:
        yield group
    except Cancelled:
        if group.live:
            yield group  # they have been killed: wait while they clean up
        raise
    return [child.result for child in group.children]


class Group(SysCall):
    """Starts the children if they have not started, and blocks until all have ended."""

    _name = "gather"

    def __init__(self, coroutines: list[Resumable]) -> None:
        self.coroutines = coroutines
        self.children: list[Task] = []
        self.live: dict[Task, None] = {}  # a set that keeps its order
        self.culprit: Task | None = None
        self.abandoned = False

    def handle(self, task: Task, scheduler: Scheduler) -> None:
        self.caller, self.scheduler = task, scheduler
        # Blocking comes first, so that a spawn that fails is undone like a kill.
        if self.coroutines:
            scheduler.block(task, self, self._abandon)
        for coroutine in self.coroutines[len(self.children) :]:
            child = scheduler.spawn(coroutine, priority=task.priority)
            self.children.append(child)
            self.live[child] = None
            on_end(child, task, self._child_ended)

    def _child_ended(self, child: Task) -> None:
        del self.live[child]
        if child.state is not DONE and self.culprit is None and not self.abandoned:
            self.culprit = child
            self._kill_the_rest()
        if self.live or self.caller.waits_for is not self:
            return
        if self.culprit is None or self.abandoned:
            self.scheduler.wake(self.caller)
        else:
            tell_ending(self.scheduler, self.caller, self.culprit)

    def _abandon(self) -> None:
        # After an error they are cleaning up already. Only a second kill cuts in.
        if self.culprit is None or self.abandoned:
            self._kill_the_rest()
        self.abandoned = True

    def _kill_the_rest(self) -> None:
        for child in self.live:
            self.scheduler.kill(child)

    def __str__(self) -> str:
        return "the tasks that it gathered"

    def __repr__(self) -> str:
        names = (f"{name_of(each)}(...)" for each in self.coroutines[:3])
        more = ", ..." if len(self.coroutines) > 3 else ""
        return f"gather({', '.join(names)}{more})"
