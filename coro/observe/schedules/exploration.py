"""`explore`: count the ways in which a program can end, under every schedule."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NoReturn

from coro import mistakes
from coro.observe.schedules.gaps import WARNINGS, Gaps
from coro.observe.schedules.outcomes import countable
from coro.observe.schedules.runs import Choice, Program
from coro.observe.schedules.search import Search
from coro.observe.schedules.setups import Setup, as_program
from coro.observe.wording import count


@dataclass(repr=False)
class Exploration:
    """What `explore` found. A schedule is a list of choices, such as task ids."""

    schedules: int = 0
    outcomes: Counter[Any] = field(default_factory=Counter)
    deadlocks: list[list[Choice]] = field(default_factory=list)
    failures: list[list[Choice]] = field(default_factory=list)
    cut_short: bool = False
    gaps: Gaps = field(default_factory=dict)
    _examples: dict[Hashable, list[Choice]] = field(default_factory=dict)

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
            "wrong, name it `found` and write "
            "`assert found.complete and not found.failures and not found.deadlocks`."
        )

    def example(self, outcome: object) -> list[Choice]:
        """The plainest schedule that gave this outcome."""
        if countable(outcome) not in self._examples:
            known = ", ".join(map(repr, list(self._examples)[:10])) or "none"
            raise KeyError(f"No schedule gave {outcome!r}. The outcomes are: {known}.")
        return list(self._examples[countable(outcome)])

    def __repr__(self) -> str:
        parts = [
            count(len(schedules), noun)
            for noun, schedules in (
                ("failure", self.failures),
                ("deadlock", self.deadlocks),
            )
            if schedules
        ]
        parts += [f"{n:,} gave {what!r}" for what, n in self.outcomes.most_common(5)]
        if len(self.outcomes) > 5:
            parts.append(count(len(self.outcomes) - 5, "other outcome"))
        if self.outcomes[None] == self.schedules:
            parts.append("but prints are not compared: return the outcome")
        for gap, place in self.gaps.items():
            parts.append(WARNINGS[gap].format(at=f" ({place})" if place else ""))
        if self.cut_short:
            parts.insert(0, "cut short by a limit")
        return f"<{count(self.schedules, 'schedule')}: {', '.join(parts)}>"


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
    search = Search(as_program(setup), max_schedules, max_steps)
    for schedule, ending in search:
        found.schedules += 1
        if ending.failures:
            found.failures.append(schedule)
        if ending.deadlock:
            found.deadlocks.append(schedule)
        if ending.finished:
            outcome = countable(ending.outcome)
            found.outcomes[outcome] += 1
            found._examples.setdefault(outcome, schedule)
    found.cut_short, found.gaps = search.cut_short, search.gaps
    return found
