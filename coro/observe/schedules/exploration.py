"""`explore`: count the ways in which a program can end, under every schedule."""

from collections import Counter
from collections.abc import Callable, Generator, Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NoReturn

from coro import mistakes
from coro.observe.facts import Place
from coro.observe.frames.tracebacks import error_line
from coro.observe.messages import counted, say, series
from coro.observe.schedules.gaps import Gaps, located, raised_at, warning
from coro.observe.schedules.outcomes import countable
from coro.observe.schedules.progress import attending
from coro.observe.schedules.runs import Choice, Ending, Program
from coro.observe.schedules.search import Search
from coro.observe.schedules.setups import Setup, as_program

MOST_SHOWN = 5  # outcomes, and errors


@dataclass
class ErrorGroup:
    """The failures with one type of error at one line, and the first of them."""

    message: str
    place: Place | None
    schedule: list[Choice]
    count: int = 0


@dataclass(repr=False)
class Exploration:
    """What a search found. A schedule is a list of choices, such as task ids."""

    schedules: int = 0
    outcomes: Counter[Any] = field(default_factory=Counter)
    deadlocks: list[list[Choice]] = field(default_factory=list)
    failures: list[list[Choice]] = field(default_factory=list)
    cut_short: bool = False
    gaps: Gaps = field(default_factory=dict)
    unfinished: int = 0  # the schedules that were still running at the limit of steps
    sampled: int = 0  # the schedules that were drawn at random
    interrupted: bool = False
    _examples: dict[Hashable, list[Choice]] = field(default_factory=dict)
    _errors: dict[tuple[type, Place | None], ErrorGroup] = field(default_factory=dict)

    @property
    def errors(self) -> list[ErrorGroup]:
        """The failures, grouped by their error."""
        return list(self._errors.values())

    @property
    def complete(self) -> bool:
        """Whether no real run can end in another way."""
        return not (self.cut_short or self.gaps)

    @property
    def reads_clock(self) -> bool:
        return "clock" in self.gaps

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "An Exploration is neither true nor false. To test that nothing went "
            "wrong, call `aio.verify(main)`, or name it `found` and write "
            "`assert found.complete and not found.failures and not found.deadlocks`."
        )

    def example(self, outcome: object) -> list[Choice]:
        """The plainest schedule that gave this outcome."""
        if countable(outcome) not in self._examples:
            known = ", ".join(map(repr, list(self._examples)[:10])) or "none"
            raise KeyError(f"No schedule gave {outcome!r}. The outcomes are: {known}.")
        return list(self._examples[countable(outcome)])

    def fill(
        self, search: Search, count_as: Callable[[Any], Hashable]
    ) -> Generator[tuple[list[Choice], Ending], None, None]:
        """Count each run of the search, and yield it. Ctrl+C ends this early."""
        try:
            with attending(self._progress) as attend, closing(iter(search)) as runs:
                search.pulse = attend
                for schedule, ending in runs:
                    self._add(schedule, ending, count_as)
                    yield schedule, ending
                    attend()
        except KeyboardInterrupt:
            if not self.schedules:
                raise
            self.interrupted = True
        self.cut_short = search.cut_short or self.interrupted
        self.gaps, self.sampled = search.gaps, search.sampled

    def _add(
        self,
        schedule: list[Choice],
        ending: Ending,
        count_as: Callable[[Any], Hashable],
    ) -> None:
        self.schedules += 1
        self.unfinished += ending.stopped
        if ending.failures:
            self.failures.append(schedule)
            errors = {(type(e), raised_at(e)): e for e in ending.failures.values()}
            for key, error in errors.items():
                if key not in self._errors:
                    self._errors[key] = ErrorGroup(error_line(error), key[1], schedule)
                self._errors[key].count += 1
        if ending.deadlock:
            self.deadlocks.append(schedule)
        if ending.finished:
            outcome = count_as(ending.outcome)
            self.outcomes[outcome] += 1
            self._examples.setdefault(outcome, schedule)

    def _progress(self) -> str:
        return say(
            "Schedules so far: {tried:,}. Failures: {failed:,}. Deadlocks: {stuck:,}.",
            tried=self.schedules,
            failed=len(self.failures),
            stuck=len(self.deadlocks),
        )

    def __repr__(self) -> str:
        return "\n".join([self._tally(), *self._remarks(), *self.warnings()])

    def _tally(self) -> str:
        parts = [say("cut short by a limit")] * (
            self.cut_short and not self.interrupted
        )
        if self.failures:
            parts.append(counted("{n} failure", "{n:,} failures", len(self.failures)))
        if self.deadlocks:
            parts.append(
                counted("{n} deadlock", "{n:,} deadlocks", len(self.deadlocks))
            )
        if self.unfinished:
            parts.append(say("{n:,} did not end", n=self.unfinished))
        for outcome, n in self.outcomes.most_common(MOST_SHOWN):
            parts.append(say("{n:,} gave {outcome}", n=n, outcome=repr(outcome)))
        if (more := len(self.outcomes) - MOST_SHOWN) > 0:
            parts.append(counted("{n} other outcome", "{n:,} other outcomes", more))
        return counted(
            "<{n} schedule: {endings}>",
            "<{n:,} schedules: {endings}>",
            self.schedules,
            endings=series(parts),
        )

    def _remarks(self) -> Iterator[str]:
        if self.interrupted:
            yield say("You stopped the search. This is what it had found by then.")
        if self.outcomes[None] == self.schedules:
            yield say("Prints are not compared: return the outcome.")
        for group in self.errors[:MOST_SHOWN]:
            raised = counted(
                "{n} schedule raised {error}",
                "{n:,} schedules raised {error}",
                group.count,
                error=group.message,
            )
            yield located(raised, group.place)
            yield say("  One such schedule is {schedule}.", schedule=group.schedule)
        if (more := len(self._errors) - MOST_SHOWN) > 0:
            yield counted(
                "`.errors` has {n} more error.", "`.errors` has {n} more errors.", more
            )

    def warnings(self) -> list[str]:
        """A sentence for each gap."""
        # What is said of a real clock covers any clock.
        covered = "clock" if "real clock" in self.gaps else None
        return [warning(gap, at) for gap, at in self.gaps.items() if gap != covered]


def explore(
    setup: Setup | Program, max_schedules: int = 100_000, max_steps: int = 1_000
) -> Exploration:
    """Run every schedule of the tasks that `setup(scheduler)` spawns.

    `setup` may return a function that gives the outcome of a run that finishes. A sleep
    or a timeout longer than zero may end at any later point.
    """
    mistakes.whole(max_schedules, "max_schedules", least=1)
    mistakes.whole(max_steps, "max_steps", least=1)
    found = Exploration()
    for _ in found.fill(Search(as_program(setup), max_schedules, max_steps), countable):
        pass
    return found
