"""`explore`: run a program under every order of steps."""

import os
from collections import Counter
from collections.abc import Hashable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from coro import mistakes
from coro.observe.schedules.choosing import ChosenRun, Setup, not_repeatable
from coro.observe.trace import Outcome, count

# A program that can spin has schedules without end, and each is as long as can be.
MOST_STEPS_IN_ENDLESS_RUNS = 1_000_000

Choice = tuple[list[int], int]  # who could run, and the position of who did


@dataclass(repr=False)
class Exploration:
    """What `explore` found. A schedule is a list of task ids, one for each step."""

    schedules: int = 0
    outcomes: Counter[Any] = field(default_factory=Counter)
    deadlocks: list[list[int]] = field(default_factory=list)
    failures: list[list[int]] = field(default_factory=list)
    complete: bool = True
    _examples: dict[Hashable, list[int]] = field(default_factory=dict)

    def example(self, outcome: object) -> list[int]:
        """The first schedule that gave this outcome."""
        if _hashable(outcome) not in self._examples:
            known = ", ".join(map(repr, list(self._examples)[:10])) or "none"
            raise KeyError(f"No schedule gave {outcome!r}. The outcomes are: {known}.")
        return list(self._examples[_hashable(outcome)])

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
        if not self.complete:
            parts.insert(0, "cut short by a limit")
        return f"<{count(self.schedules, 'schedule')}: {', '.join(parts)}>"


def explore(
    setup: Setup, max_schedules: int = 100_000, max_steps: int = 1_000
) -> Exploration:
    """Run every schedule of the tasks that `setup(scheduler)` spawns.

    `setup` may return a function that gives the outcome of a run that finishes.
    """
    mistakes.whole(max_schedules, "max_schedules", least=1)
    mistakes.whole(max_steps, "max_steps", least=1)
    found = Exploration()
    path: list[Choice] = []
    wasted = 0
    with open(os.devnull, "w", encoding="utf-8") as sink, redirect_stdout(sink):
        rehearsal = _run(setup, path, max_steps)[:2]
        while True:
            ending, outcome, cut_short = _run(setup, path, max_steps)
            if found.schedules == 0 and (ending, outcome) != rehearsal:
                raise not_repeatable(
                    f"one schedule gave {_tell(*rehearsal)} and then "
                    f"{_tell(ending, outcome)}"
                )
            _tally(found, path, ending, outcome)
            if cut_short:
                found.complete = False
                wasted += max_steps
            if not _advance(path):
                return found
            if found.schedules == max_schedules or wasted > MOST_STEPS_IN_ENDLESS_RUNS:
                found.complete = False
                return found


def _run(
    setup: Setup, path: list[Choice], max_steps: int
) -> tuple[Outcome, Hashable, bool]:
    """Follow the path, and extend it with first choices until the run ends.

    Gives how it ended, its outcome, and whether `max_steps` cut it short.
    """
    run = ChosenRun(setup)
    scheduler = run.scheduler
    try:
        for step, (expected, position) in enumerate(path, start=1):
            if (choices := run.choices()) != expected:
                raise not_repeatable(
                    f"at step {step} tasks {expected} could run, and the next time "
                    f"tasks {choices}"
                )
            run.step(choices[position])
        while (choices := run.choices()) and len(path) < max_steps:
            path.append((choices, 0))
            run.step(choices[0])

        if scheduler.failures:
            return "failed", None, bool(choices)
        if scheduler.tasks:
            return "stopped" if choices else "deadlock", None, bool(choices)
        return "finished", _hashable(run.outcome()), False
    finally:
        run.abandon()


def _advance(path: list[Choice]) -> bool:
    """Change the last choice that has an untried alternative. False if none has."""
    while path:
        choices, position = path.pop()
        if position + 1 < len(choices):
            path.append((choices, position + 1))
            return True
    return False


def _tally(
    found: Exploration, path: list[Choice], ending: Outcome, outcome: Hashable
) -> None:
    schedule = [choices[position] for choices, position in path]
    found.schedules += 1
    if ending == "finished":
        found.outcomes[outcome] += 1
        found._examples.setdefault(outcome, schedule)
    elif ending == "deadlock":
        found.deadlocks.append(schedule)
    elif ending == "failed":
        found.failures.append(schedule)


def _tell(ending: Outcome, outcome: object) -> str:
    return repr(outcome) if ending == "finished" else f"a run that is {ending!r}"


def _hashable(outcome: Any) -> Hashable:
    """Outcomes are counted, so a list stands as a tuple and a set as a frozenset."""
    if type(outcome) in (list, tuple):
        return tuple(map(_hashable, outcome))
    if isinstance(outcome, set):
        return frozenset(outcome)
    kind: Any = type(outcome)
    by_identity = kind.__eq__ is object.__eq__ and hasattr(outcome, "__dict__")
    if not isinstance(outcome, Hashable) or (by_identity and not _is_constant(outcome)):
        raise TypeError(
            "An outcome must be a value that can be compared and counted, such as a "
            f"number, a string or a tuple, but got a {kind.__name__}."
        )
    return outcome


def _is_constant(outcome: object) -> bool:
    return isinstance(outcome, (type, Enum))
