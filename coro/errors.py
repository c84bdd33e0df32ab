"""The runtime's exceptions, and the rule that no task's error goes unheard."""

from collections.abc import Collection
from itertools import islice

from coro.cleanup import errors_leaving
from coro.task import BLOCKED, Task

MOST_NAMED = 10  # tasks named in one message
INTERRUPTS = KeyboardInterrupt, SystemExit  # these stop the whole run, at once


class Cancelled(BaseException):
    """Raised at the yield of a task that was killed or has timed out.

    It is not an Exception, so `except Exception` lets it pass.
    """

    # The errors whose clean-up it interrupts. Whoever raised it passes them on.
    cut_short: list[BaseException] | None = None


def cancelling(coroutine: object, *reason: str) -> Cancelled:
    """The exception to raise in a paused coroutine."""
    cancelled = Cancelled(*reason)
    cancelled.cut_short = errors_leaving(coroutine)
    return cancelled


def as_one(errors: Collection[BaseException]) -> BaseException | None:
    """The only error, or a group of them all."""
    distinct = [*{id(error): error for error in errors}.values()]
    if len(distinct) > 1:
        return BaseExceptionGroup("their clean-up was cut short", distinct)
    return next(iter(distinct), None)


class TaskKilled(Exception):
    """Raised by `wait` and `gather` when the task that they wait for was killed."""


class ChannelClosed(Exception):
    """Raised by `put` on a closed channel, and by `get` once it is empty too."""


class Deadlock(Exception):
    """Tasks are left, and nothing can ever wake them."""


def mention_earlier(error: BaseException, earlier: Collection[BaseException]) -> None:
    """Name the errors that it replaces, since Python may overwrite its context."""
    for each in earlier:
        error.add_note(f"This came during the clean-up after {each!r}.")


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

    def add(self, task: Task) -> None:
        """Note the errors of a task that has ended."""
        others = [error for error in task.cut_short if error is not task.error]
        if task.error is not None:
            self[task] = task.error
            mention_earlier(task.error, others)
        elif unheard := as_one(others):
            self[task] = unheard

    def claim(self, task: Task) -> None:
        """Note that the task's error is on its way to someone."""
        task.heard += 1
        self.pop(task, None)

    def unclaim(self, task: Task) -> None:
        """Note that it will not arrive after all."""
        task.heard -= 1
        if task.heard == 0 and (error := task.error or as_one(task.cut_short)):
            self[task] = error

    def report(self, stuck: Collection[Task] = ()) -> None:
        """Raise each unheard error, once. With none, raise if some tasks are stuck."""
        errors = {}
        for task, error in list(self.items()):
            self.claim(task)
            if error is task.error:
                error.add_note(f"This error ended {task.label}.")
            else:
                error.add_note(f"Its clean-up in {task.label} was cut short.")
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
