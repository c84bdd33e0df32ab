"""Listing every schedule without listing any twice."""

import ast
from collections import Counter
from collections.abc import Iterator
from inspect import isfunction
from itertools import islice
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.checker.quoting import quote
from coro.course.checker.reading import NoSource, Source
from coro.course.lessons import clues
from coro.course.lessons.slips import NEEDS_YIELD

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
        return isfunction(answer) and "permutations" in answer.__code__.co_names


def probe(answer: Any, steps: dict[int, int], log: Log) -> None:
    log.require(
        not uses_permutations(answer),
        say(
            "Write this one without `permutations`, which makes far more orders than "
            "there are schedules."
        ),
    )
    schedules = answer(dict(steps))
    log.require(isinstance(schedules, Iterator), NEEDS_YIELD)
    kept = []
    for each in islice(schedules, MOST):
        log.require(
            isinstance(each, list),
            say(
                "Each schedule should be a list, but you yielded {value}.",
                value=quote(each),
            ),
        )
        kept.append((each, each.copy()))
    for original, schedule in kept:
        shown = quote(schedule)
        log.require(
            original == schedule,
            say(
                "The list {value} was changed after it had been yielded, so a caller "
                "cannot keep it. Yield a copy.",
                value=shown,
            ),
        )
        log.require(
            len(schedule) == sum(steps.values())
            and all(schedule.count(task) == n for task, n in steps.items()),
            say(
                "{value} should have each task's id once for each of its steps, and "
                "nothing else.",
                value=shown,
            ),
        )
    for repeated, n in Counter(tuple(each) for each, _ in kept).most_common(1):
        log.require(
            n == 1,
            say(
                "{value} came {n} times, but each schedule should come once.",
                value=quote(list(repeated)),
                n=n,
            ),
        )
    log.value(say("the number of schedules"), len(kept))


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if miss.kind != "differs":
        return None
    if miss.actual and clues.first(miss, "_[_] -= _", "_.append(_)"):
        return say(
            "Some are missing. When you have tried one task, is every list and "
            "dictionary as it was, before you try the next?"
        )
    if miss.actual:
        return None
    for function in source.find(ast.FunctionDef):
        recurs = source.has(f"{function.name}(...)", function)
        if recurs and source.has(ast.Yield, function):
            if told := clues.not_delegated(miss, function.name, "..."):
                return told
    return say(
        "No schedule came out. With no steps left there is one schedule, the empty "
        "one. Do you `yield` it, even if `steps` still holds tasks with 0 steps left? "
        "Can a task take its last step?"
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
