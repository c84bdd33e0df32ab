"""`gather`: run several coroutines as tasks that do not outlive the call."""

from collections.abc import Iterable

from coro import mistakes
from coro.coroutines import Resumable, name_of
from coro.errors import Cancelled
from coro.requests import Helper, Runnable, Steps, SysCall, mark_used
from coro.scheduler import Scheduler
from coro.syscalls import tell_ending
from coro.task import DONE, KILLED, Task


def gather(*coroutines: Runnable) -> Helper:
    """Give their results, in order. The first error kills the rest, then is raised."""
    fresh = [mistakes.fresh(each, "gather") for each in coroutines]
    return Helper("gather", _join(Group(fresh)))


def _join(group: "Group") -> Steps:
    cancelled = None
    while True:
        try:
            yield group
        except Cancelled as latest:
            cancelled = latest  # The children are killed too, and must clean up.
        if not group.live:
            break
    if cancelled is None:
        return [child.result for child in group.children]
    for child in group.children:
        cancelled.__context__ = cancelled.__context__ or child.handling
        if child.state is KILLED and cancelled.cut_short is not None:
            group.scheduler.failures.claim(child)
            cancelled.cut_short += child.cut_short
    raise cancelled


class Group(SysCall):
    """Starts the children if they have not started, and blocks until all have ended."""

    __name__ = "gather"

    def __init__(self, coroutines: list[Resumable]) -> None:
        mark_used(self)  # it is the Helper that warns
        self.coroutines = coroutines
        self.children: list[Task] = []
        self.live: dict[Task, None] = {}  # a set that keeps its order
        self.culprit: Task | None = None
        self.abandoned = False

    def handle(self, task: Task, scheduler: Scheduler) -> None:
        self.caller, self.scheduler = task, scheduler
        # Blocking comes first, so that a spawn that fails is undone like a kill.
        if self.coroutines:
            scheduler.block(task, self, lambda: self._kill(self._abandon()))
        for coroutine in self.coroutines[len(self.children) :]:
            child = scheduler.spawn(coroutine, priority=task.priority)
            self.children.append(child)
            self.live[child] = None
            child.on_end(task, self._child_ended)

    def _child_ended(self, child: Task) -> None:
        del self.live[child]
        if child.state is not DONE and self.culprit is None and not self.abandoned:
            self.culprit = child
            self._kill(self.live)
        if self.live or self.caller.waits_for is not self:
            return
        if self.culprit is None or self.abandoned:
            self.scheduler.wake(self.caller)
        else:
            tell_ending(self.scheduler, self.caller, self.culprit)

    def _abandon(self) -> Iterable[Task]:
        """Note that the caller is cancelled, and give the children to kill."""
        # After an error they are cleaning up already. Only a second kill cuts in.
        spared = self.culprit is not None and not self.abandoned
        self.abandoned = True
        return () if spared else self.live

    def _kill(self, children: Iterable[Task]) -> None:
        # Leaving each inner group to its own `undo` would recurse as deep as they nest.
        doomed = [*children][::-1]
        while doomed:
            child = doomed.pop()
            if isinstance(inner := child.waits_for, Group):
                child.undo = None
                doomed += [*inner._abandon()][::-1]
            self.scheduler.kill(child)

    def __str__(self) -> str:
        return "the tasks that it gathered"

    def __repr__(self) -> str:
        names = (f"{name_of(each)}(...)" for each in self.coroutines[:3])
        more = ", ..." if len(self.coroutines) > 3 else ""
        return f"gather({', '.join(names)}{more})"
