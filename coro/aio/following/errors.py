"""Following each task's error to whoever hears of it."""

import asyncio
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any
from weakref import ref

from coro.aio import private
from coro.observe.facts import Failure, Remark, Who
from coro.observe.frames.tracebacks import error_line
from coro.observe.values.reprs import show

MOST_POLLED = 20  # the latest unheard errors, after each step, and tasks with one error
DEEPEST = 4  # of groups in groups, or of lists from one `gather` in another's


@dataclass(eq=False)
class Error:
    """Stands for an exception: to keep it would be to keep its frames."""

    id: int
    line: str
    text: str
    received_in: int = 0  # the latest step that any task got it in
    # Several tasks can fail with one error.
    failed: "deque[Failed]" = field(default_factory=lambda: deque(maxlen=MOST_POLLED))


@dataclass(eq=False)
class Failed:
    """A task that has failed."""

    task: ref[asyncio.Task[Any]]
    who: Who
    failure: Failure
    error: Error
    gathered: bool
    received: bool = False

    @property
    def is_dropped(self) -> bool:
        return self.gathered and self.error.received_in <= self.failure.step


@dataclass
class Receipt:
    """An error that reached a task in some step."""

    step: int
    raised: bool  # in the task's code, and not only handed to it as a value
    caught: bool = False


class Errors:
    """A task's error is a failure of the run only if nothing ever asks for it."""

    def __init__(self) -> None:
        self.all: list[Failed] = []
        self._by_id: dict[int, Error] = {}
        self._unheard: dict[int, Failed] = {}  # by the id() of the task
        self._receipts: dict[int, dict[Failed, Receipt]] = {}  # by who got them
        self._polled: set[int] = set()
        self._lost: dict[Failure, None] = {}

    def _known(self, exception: BaseException) -> Error | None:
        error = self._by_id.get(id(exception))
        return error if error and error.line == error_line(exception) else None

    def failed(self, task: Any, failure: Failure, gathered: bool) -> None:
        raised = private.error_of(task)
        assert raised is not None and failure.task is not None
        error = self._known(raised) or Error(id(raised), failure.error, show(raised))
        entry = Failed(ref(task), failure.task, failure, error, gathered)
        self._by_id[error.id], self._unheard[id(task)] = error, entry
        error.failed.append(entry)
        self.all.append(entry)

    def logged(self, exception: object, task: object, step: int) -> None:
        """The loop logs an error that it can give to nobody. It may be some task's."""
        if entry := self._unheard.pop(id(task), None):
            self._lost[entry.failure] = None
        elif isinstance(exception, Exception):
            error = self._known(exception)
            nobodys = Failure(None, error_line(exception), step)
            self._lost[error.failed[-1].failure if error else nobodys] = None

    def arrived(
        self, value: object, task: int, step: int, raised: bool, source: object = None
    ) -> None:
        """A value or an exception has reached a task, and may hold some errors."""
        for error in filter(None, map(self._known, _errors_in(value, DEEPEST))):
            entries = [
                entry
                for entry in error.failed
                if entry.who.id != task
                if not entry.received or entry.task() is not None
            ]
            # An error that has passed through several tasks comes from the last.
            direct = [entry for entry in entries if entry.task() is source is not None]
            if entries and not any(e in self._receipts.get(task, ()) for e in entries):
                self._receive((direct or entries)[-1], task, step, raised)

    def poll(self, task: int | None, step: int) -> None:
        """See which have been asked for: by this task, or else by some callback."""
        keys = list(islice(reversed(self._unheard), MOST_POLLED))
        for key in keys:
            future = self._unheard[key].task()
            if future is None or not private.is_unheard(future):
                entry = self._unheard.pop(key)
                # One that was not looked at before this step may have been heard then.
                if task is not None and key in self._polled:
                    self._receive(entry, task, step, False)
        self._polled = set(keys)

    def _receive(self, entry: Failed, task: int, step: int, raised: bool) -> None:
        entry.received, entry.error.received_in = True, step
        self._receipts.setdefault(task, {}).setdefault(entry, Receipt(step, raised))

    def ended(self, task: int, exception: BaseException | None) -> None:
        """Now it is known which of the errors that were raised in it, it caught."""
        passed_on = {id(each) for each in _errors_in(exception, DEEPEST)}
        for entry, receipt in self._receipts.get(task, {}).items():
            receipt.caught = receipt.raised and entry.error.id not in passed_on

    def excuse(self, tasks: Iterable[int] | None = None) -> None:
        """The run is cut short, but these errors, or all, may yet have been heard."""
        for key in list(self._unheard) if tasks is None else tasks:
            self._unheard.pop(key, None)

    def forget(self, step: int) -> None:
        """Of errors up to this step that none can hear, keep the first of each kind."""
        old = [e for e in self.all if e.failure.step <= step and e.task() is None]
        gone = set(old) - set([entry for entry in old if entry.is_dropped][:1])
        for failure in [failure for failure in self._lost if failure.step <= step][1:]:
            del self._lost[failure]
        self.all = [entry for entry in self.all if entry not in gone]
        self._by_id = {entry.error.id: entry.error for entry in self.all}
        self._unheard = {id: e for id, e in self._unheard.items() if e not in gone}
        self._receipts = {
            task: recent
            for task, receipts in self._receipts.items()
            if (recent := {e: r for e, r in receipts.items() if r.step > step})
        }

    def failures(self) -> list[Failure]:
        tasks = ((entry.task(), entry) for entry in self._unheard.values())
        unheard = [e.failure for task, e in tasks if task and private.is_unheard(task)]
        return sorted(self._lost | dict.fromkeys(unheard), key=lambda each: each.step)

    def remarks(self, complete: bool) -> Iterator[tuple[int, Remark]]:
        """Each with the number of its step."""
        for receipts in self._receipts.values():
            groups: dict[tuple[int, Any], list[Failed]] = {}
            for entry, receipt in receipts.items():
                kind = "caught" if receipt.caught else "received"
                groups.setdefault((receipt.step, kind), []).append(entry)
            for (step, told), entries in groups.items():
                tasks = tuple(entry.who for entry in entries)
                yield step, Remark(told, entries[0].error.text, tasks)
        failures = set(self.failures())
        for entry in self.all if complete else ():
            if entry.is_dropped and entry.failure not in failures:
                dropped = Remark("dropped", entry.error.text, (entry.who,))
                yield entry.failure.step, dropped


def _errors_in(value: Any, depth: int) -> Iterator[BaseException]:
    kind = type(value)
    if issubclass(kind, BaseException):
        yield value
    parts = value.exceptions if issubclass(kind, BaseExceptionGroup) else value
    if depth and type(parts) in (list, tuple):
        for part in parts:
            yield from _errors_in(part, depth - 1)
