"""The runtime's exceptions, and the rule that no task's error goes unheard."""

from collections.abc import Collection
from itertools import islice

from coro.task import BLOCKED, Task

MOST_NAMED = 10  # tasks named in one message
INTERRUPTS = KeyboardInterrupt, SystemExit  # these stop the whole run, at once


class Cancelled(BaseException):
    """Raised at the yield of a task that was killed or has timed out.

    It is not an Exception, so `except Exception` lets it pass.
    """


class TaskKilled(Exception):
    """Raised by `wait` and `gather` when the task that they wait for was killed."""


class ChannelClosed(Exception):
    """Raised by `put` on a closed channel, and by `get` once it is empty too."""


class Deadlock(Exception):
    """Tasks are left, and nothing can ever wake them."""


def deadlock(tasks: Collection[Task]) -> Deadlock:
    """Say who waits for what."""
    lines = ["no task can ever run again:"]
    for task in islice(tasks, MOST_NAMED):
        fate = "is missing from the ready queue: did the policy drop it?"
        if task.state is BLOCKED:
            what = task.waits_for
            fate = f"waits for {what.label if isinstance(what, Task) else what!s}"
        lines.append(f"{task.label} {fate}")
    if len(tasks) > MOST_NAMED:
        lines.append(f"and {len(tasks) - MOST_NAMED:,} more")
    return Deadlock("\n  ".join(lines))


class Failures(dict[Task, BaseException]):
    """The failed tasks whose error nobody has heard of."""

    def claim(self, task: Task) -> None:
        """Note that the task's error is on its way to someone."""
        task.heard += 1
        self.pop(task, None)

    def unclaim(self, task: Task) -> None:
        """Note that it will not arrive after all."""
        task.heard -= 1
        if task.heard == 0 and task.error is not None:
            self[task] = task.error

    def report(self, stuck: Collection[Task] = ()) -> None:
        """Raise each unheard error, once. With none, raise if some tasks are stuck."""
        errors = {}
        for task, error in list(self.items()):
            self.claim(task)
            error.add_note(f"This error ended {task.label}.")
            errors[id(error)] = error  # two waiters can fail with the same one
        if len(errors) > 1:
            raise BaseExceptionGroup(f"{len(errors)} tasks failed", [*errors.values()])
        if errors:
            raise errors.popitem()[1]
        if stuck:
            raise deadlock(stuck)

    def mention(self, interruption: BaseException) -> None:
        """Add the unheard errors to an exception that cannot wait for them."""
        for task, error in islice(self.items(), MOST_NAMED):
            interruption.add_note(f"Before this, {task.label} failed with {error!r}.")
