"""Following each task's error to whoever hears of it."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any
from weakref import ref

from coro.aio import private
from coro.observe.facts import Failure, Remark, Who
from coro.observe.reprs import show
from coro.observe.tracebacks import error_line

MOST_POLLED = 20  # the latest unheard errors, after each step
DEEPEST = 4  # of groups in groups, or of lists from one `gather` in another's

Mark = tuple[int, str]  # stands for an error: to keep it would be to keep its frames


@dataclass(eq=False)
class Failed:
    """A task that has failed."""

    task: ref[asyncio.Task[Any]]
    who: Who
    failure: Failure
    mark: Mark
    text: str
    gathered: bool
    received: bool = False


@dataclass
class Receipt:
    """An error that reached a task in some step."""

    step: int
    failed: Failed
    raised: bool  # in the task's code, and not only handed to it as a value
    caught: bool = False


class Errors:
    """A task's error is a failure of the run only if nothing ever asks for it."""

    def __init__(self) -> None:
        self._by_error: dict[int, list[Failed]] = {}
        self._unheard: dict[int, Failed] = {}  # by the id() of the task
        self._receipts: dict[int, dict[Failed, Receipt]] = {}  # by who got them
        self.all: list[Failed] = []
        self.lost: list[Failure] = []

    def failed(self, task: Any, failure: Failure, gathered: bool) -> None:
        error = private.error_of(task)
        assert error is not None and failure.task is not None
        entry = Failed(
            ref(task), failure.task, failure, _mark(error), show(error), gathered
        )
        same = self._by_error.get(id(error), [])
        self._by_error[id(error)] = [e for e in same if e.task() is not None] + [entry]
        self._unheard[id(task)] = entry
        self.all.append(entry)

    def dropped(self, task: object) -> None:
        """A task is being freed, and nothing has asked for its error."""
        if entry := self._unheard.pop(id(task), None):
            self.lost.append(entry.failure)

    def arrived(
        self, value: object, task: int, step: int, raised: bool, source: object = None
    ) -> None:
        """A value or an exception has reached a task, and may hold some errors."""
        for error in _errors_in(value, DEEPEST):
            entries = [
                entry
                for entry in self._by_error.get(id(error), ())
                if entry.mark == _mark(error) and entry.who.id != task
                if not entry.received or entry.task() is not None
            ]
            # An error that has passed through several tasks comes from the last.
            direct = [entry for entry in entries if entry.task() is source is not None]
            if entries and not any(e in self._receipts.get(task, ()) for e in entries):
                self._receive((direct or entries)[-1], task, step, raised)

    def poll(self, task: int | None, step: int) -> None:
        """See which have been asked for: by this task, or else by some callback."""
        for key in list(islice(reversed(self._unheard), MOST_POLLED)):
            future = self._unheard[key].task()
            if future is None or not private.is_unheard(future):
                entry = self._unheard.pop(key)
                if task is not None:
                    self._receive(entry, task, step, False)

    def _receive(self, entry: Failed, task: int, step: int, raised: bool) -> None:
        entry.received = True
        self._receipts.setdefault(task, {}).setdefault(
            entry, Receipt(step, entry, raised)
        )

    def ended(self, task: int, error: BaseException | None) -> None:
        """Now it is known which of the errors that were raised in it, it caught."""
        passed_on = {id(each) for each in _errors_in(error, DEEPEST)}
        for entry, receipt in self._receipts.get(task, {}).items():
            receipt.caught = receipt.raised and entry.mark[0] not in passed_on

    def failures(self) -> list[Failure]:
        tasks = ((entry.task(), entry) for entry in self._unheard.values())
        unheard = [e.failure for task, e in tasks if task and private.is_unheard(task)]
        return sorted([*self.lost, *unheard], key=lambda failure: failure.step)

    def remarks(self, complete: bool) -> Iterator[tuple[int, Remark]]:
        """Each with the number of its step."""
        for receipts in self._receipts.values():
            groups: dict[tuple[int, bool], list[Failed]] = {}
            for entry, receipt in receipts.items():
                groups.setdefault((receipt.step, receipt.caught), []).append(entry)
            for (step, caught), entries in groups.items():
                tasks = tuple(entry.who for entry in entries)
                yield (
                    step,
                    Remark("caught" if caught else "received", entries[0].text, tasks),
                )
        failures = self.failures()
        for entry in self.all if complete else ():
            if entry.gathered and not entry.received and entry.failure not in failures:
                yield entry.failure.step, Remark("dropped", entry.text, (entry.who,))


def _mark(error: BaseException) -> Mark:
    return id(error), error_line(error)


def _errors_in(value: Any, depth: int) -> Iterator[BaseException]:
    kind = type(value)
    if issubclass(kind, BaseException):
        yield value
    parts = value.exceptions if issubclass(kind, BaseExceptionGroup) else value
    if depth and type(parts) in (list, tuple):
        for part in parts:
            yield from _errors_in(part, depth - 1)
