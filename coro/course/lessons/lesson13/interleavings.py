"""Listing every schedule without listing any twice."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from itertools import islice
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.checker.reading import NoSource, Source
from coro.course.lessons import clues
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


def uses_permutations(answer: Any) -> bool:
    try:
        return Source(answer).mentions("permutations")
    except NoSource:
        return "permutations" in names_in(answer)


def probe(answer: Any, steps: dict[int, int], log: Log) -> None:
    log.require(
        not uses_permutations(answer),
        "This one is to be done without `permutations`, which makes far more orders "
        "than there are schedules.",
    )
    schedules = answer(dict(steps))
    log.require(isinstance(schedules, Iterator), NEEDS_YIELD)
    kept = [(each, copy(each)) for each in islice(schedules, MOST)]
    found = [schedule for _, schedule in kept]
    for original, schedule in kept:
        log.require(
            isinstance(original, list),
            f"Each schedule should be a list, not a `{type(original).__name__}`.",
        )
        log.require(
            original == schedule,
            f"The list `{schedule[:20]}` was changed after it had been yielded, so a "
            "caller cannot keep it. Yield a copy.",
        )
        log.require(
            not any(isinstance(each, list) for each in schedule),
            f"`{schedule[:20]}` has a list inside it. Join two lists with `+`.",
        )
        log.require(
            not Counter(steps) - Counter(schedule),
            f"`{schedule[:20]}` has too few steps. Is each chosen task added to the "
            "schedule, and does a schedule end only when no task has a step left?",
        )
        log.require(
            not Counter(schedule) - Counter(steps),
            f"`{schedule[:20]}` has steps that `steps` does not allow. Do you add the "
            "task's id, and only if it has a step left?",
        )
    for repeated, times in Counter(map(tuple, found)).most_common(1):
        log.require(times == 1, f"`{list(repeated)}` came {times} times.")
    log.value("the number of schedules", len(found))


def diagnose(miss: Miss) -> str | None:
    source, name = miss.source, miss.answer.__name__
    if node := clues.first(miss, "yield _.append(_)", "yield _.insert(_, _)"):
        return (
            f"{clues.at(node)} yields `None`, since that method changes the list and "
            "gives nothing."
        )
    if node := clues.first(miss, "for _, _ in steps: ..."):
        return (
            f"{clues.at(node)} loops over the keys only. For pairs, use "
            "`steps.items()`."
        )
    if node := clues.first(miss, f"yield {name}(...)"):
        return (
            f"{clues.at(node)} yields the generator itself. Loop over it to get its "
            "schedules."
        )
    if miss.kind == "endless" or isinstance(miss.error, RecursionError):
        return (
            "It never ends. Does each choice give that task one step fewer, and is a "
            "task with no steps left skipped?"
        )
    if miss.kind != "differs":
        return None
    if node := clues.first(miss, "return []", "return [[]]"):
        return (
            f"{clues.at(node)} yields nothing. A loop over a generator sees only what "
            "it yields."
        )
    if miss.actual == 0 and source.has(f"{name}(...)") and not source.has("yield []"):
        return (
            "With no steps left there is one schedule, the empty one. Do you yield it?"
        )
    if miss.actual == 0:
        if node := clues.first(miss, "not steps", "len(steps) == 0", "steps == {}"):
            return (
                f"{clues.at(node)} is true only for an empty dictionary. What about "
                "tasks that have 0 steps left?"
            )
        return (
            "No schedule came out. Can a task take its last step, and is a schedule "
            "yielded when none are left?"
        )
    return (
        "Some are missing. At every step, any task with steps left may run. Do you "
        "try each of them, on its own copy of `steps`?"
    )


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
            {1: 0, 2: 0},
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
    Two schedules that start with different tasks are different. The same is true at
    every later step, so no schedule is made twice. `explore` goes through the same tree
    of choices. It cannot know the numbers of steps before it runs, so at each choice it
    asks the scheduler which tasks are ready.
    """,
)
