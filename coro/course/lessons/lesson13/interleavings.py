"""Listing every schedule without listing any twice."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.slips import NEEDS_YIELD, names_in

CODE = """
def interleavings(steps):
    if not any(steps.values()):
        yield []
    for task, left in steps.items():
        if left:
            for rest in interleavings({**steps, task: left - 1}):
                yield [task, *rest]
"""

MOST = 1_000  # more than any case has


def probe(answer: Any, steps: dict[int, int], log: Log) -> None:
    log.require(
        "permutations" not in names_in(answer),
        "This one is to be done without `permutations`, which makes far more orders "
        "than there are schedules.",
    )
    schedules = answer(dict(steps))
    log.require(isinstance(schedules, Iterator), NEEDS_YIELD)
    kept = [(each, list(each)) for each in islice(schedules, MOST)]
    found = [copy for _, copy in kept]
    for original, schedule in kept:
        log.require(
            isinstance(original, list),
            f"Each schedule should be a list, not a `{type(original).__name__}`.",
        )
        log.require(
            original == schedule,
            f"The list `{schedule[:20]}` was changed after it had been yielded, which "
            "spoils it for a caller that keeps it. Yield a copy.",
        )
        log.require(
            Counter(schedule) == +Counter(steps),
            f"`{schedule[:20]}` does not give each task its number of steps.",
        )
    for repeated, times in Counter(map(tuple, found)).most_common(1):
        log.require(times == 1, f"`{list(repeated)}` came {times} times.")
    log.value("the number of schedules", len(found))


def diagnose(miss: Miss) -> str | None:
    if miss.kind == "endless" or isinstance(miss.error, RecursionError):
        return "Each choice must use up a step, and a task with none left cannot run."
    if miss.kind == "differs" and miss.actual == 0:
        return "With no steps left there is one schedule, the empty one. Yield it."
    if miss.kind == "differs":
        return "Some are missing. At every step, any task with steps left may run."
    return None


INTERLEAVINGS = Exercise(
    "interleavings",
    code=CODE,
    cases={
        f"`interleavings({steps})`": steps
        for steps in (
            {1: 1},
            {1: 1, 2: 1},
            {1: 2, 2: 1},
            dict[int, int](),
            {1: 0, 2: 2},
            {3: 2, 5: 2, 8: 2},
            {1: 6, 2: 3},
        )
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Who can take the first step? Once that is chosen, what problem is left?",
        "For each task with steps left, call `interleavings` on a copy of `steps` in "
        "which it has one fewer, and put the task in front of each result.",
        "The recursion ends when no task has a step left. That has one schedule: `[]`.",
    ],
    why="""
    Two schedules that start with different tasks differ, and so by the same argument do
    any two that the recursion makes: there are no repeats to remove. `explore` walks
    the same tree of choices. It cannot know the numbers of steps in advance, so at each
    branch it asks the scheduler which tasks are ready.
    """,
)
