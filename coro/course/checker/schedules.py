"""Looking for a schedule that breaks an answer."""

import random
from collections.abc import Callable, Hashable
from itertools import groupby
from typing import Any

from coro import Scheduler
from coro.course.checker.guard.limits import Guard
from coro.course.checker.miss import Broken
from coro.course.checker.quoting import code, quote
from coro.observe import Exploration, explore, replay
from coro.observe.schedules.choosing import ChosenRun, Setup
from coro.observe.trace import Trace

# `explore` does not stop at a fault, so short searches go before long ones.
ROUNDS = (16, 256, 2_000, 10_000)
SAMPLES = 500
MOST_TURNS_TOLD = 20


def search(
    what: str, setup: Setup, expect: Hashable, max_steps: int, guard: Guard
) -> tuple[Broken | None, str]:
    """How some schedule breaks the program; or None, and how far the search went."""

    def renewed(scheduler: Scheduler) -> Any:
        # A right answer with more yields has more schedules, so limits hold for each.
        guard.renew()
        return setup(scheduler)

    for limit in ROUNDS:
        found = explore(renewed, limit, max_steps)
        if schedules := _faulty(found, expect):
            return _follow(what, renewed, expect, min(schedules, key=len)), ""
        if found.outcomes.total() < found.schedules:
            return _endless(what, max_steps), ""
        if found.complete:
            return (
                None,
                f"Every schedule was tried ({found.schedules:,} in the last case).",
            )

    # The first schedules all start alike, so a sample covers the other starts.
    dice = random.Random(0)
    for _ in range(SAMPLES):
        schedule, run = _play(renewed, dice.choice, max_steps)
        unfinished, endless = run.scheduler.tasks, run.choices()
        faulty = run.scheduler.failures or unfinished or run.outcome() != expect
        run.abandon()
        if endless:
            return _endless(what, max_steps), ""
        if faulty:
            return _follow(what, renewed, expect, schedule), ""
    return None, (
        f"Your answer has too many schedules to try them all: the first {limit:,} were "
        f"tried, and {SAMPLES} at random. Fewer yields would make fewer."
    )


def _faulty(found: Exploration, expect: Hashable) -> list[list[int]]:
    wrong = [found.example(outcome) for outcome in found.outcomes if outcome != expect]
    return found.failures or found.deadlocks or wrong


def _endless(what: str, max_steps: int) -> Broken:
    message = (
        f"Under one schedule the tasks were still running after {max_steps} steps. A "
        "task that loops until another acts can be given every turn; one that blocks "
        "cannot."
    )
    return Broken("endless", message, what)


def _play(
    setup: Setup, choose: Callable[[list[int]], int], steps: int
) -> tuple[list[int], ChosenRun]:
    run = ChosenRun(setup)
    schedule: list[int] = []
    while len(schedule) < steps and (choices := run.choices()):
        schedule.append(choose(choices))
        run.step(schedule[-1])
    return schedule, run


def _follow(what: str, setup: Setup, expect: Hashable, schedule: list[int]) -> Broken:
    """Run a faulty schedule again, to say what goes wrong in it."""
    trace = replay(setup, schedule)
    start = f"When the steps go {_in_words(trace)}"
    ids = iter(schedule)
    _, run = _play(setup, lambda choices: next(ids), len(schedule))
    try:
        for task, error in run.scheduler.failures.items():
            message = f"{start}, {code(task.name)} fails."
            return Broken("raised", message, what, error=error, trace=trace)
        if run.scheduler.tasks:
            first, *waits = (line.strip() for line in trace.problem.splitlines())
            message = f"{start}, {first} {'; '.join(waits)}."
            return Broken("deadlock", message, what, trace=trace)
        actual = run.outcome()
        message = f"{start}, {what} should be {quote(expect)}, but is {quote(actual)}."
        return Broken("differs", message, what, expect, actual, trace=trace)
    finally:
        run.abandon()


def _in_words(trace: Trace) -> str:
    names = [task.name for task in trace.tasks]
    labels = {
        task.id: code(task.name) + f" #{task.id}" * (names.count(task.name) > 1)
        for task in trace.tasks
    }
    turns = [(labels[id], len(list(steps))) for id, steps in groupby(trace.order)]
    words = [label + f" ×{steps}" * (steps > 1) for label, steps in turns]
    if len(words) > MOST_TURNS_TOLD:
        words[MOST_TURNS_TOLD:] = ["…"]
    return " → ".join(words)
