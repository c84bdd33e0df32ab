"""A hunt for the counter that never grows, which turns a task into a hog."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss


def probe(answer: Any, case: tuple[list[int], int], log: Log) -> None:
    numbers, chunk = case
    steps = len(numbers) // chunk + 1
    task = answer(numbers, chunk)
    log.require(inspect.isgenerator(task), "`polite_total` must be a generator.")
    for number in range(1, steps + 1):
        log.step(f"step {number}", task.send, None)


def diagnose(miss: Miss) -> str | None:
    numbers, chunk = miss.case
    if miss.kind != "differs":
        return None
    if miss.index == len(numbers) // chunk:
        if miss.how == "yields":
            return "Yield only after a full chunk. What is left over is returned."
        return "Return the total of all the numbers."
    if miss.how == "returns" and miss.index == 0:
        return "It never yields. Does the count ever get as far as `chunk`?"
    if miss.how == "returns":
        return (
            "It yields once and then hogs. After a `yield`, the count must start again."
        )
    if miss.actual is None:
        return "Yield the total so far."
    return "It yields at the wrong number. Count each number once, after adding it."


POLITE_TOTAL = Exercise(
    "polite_total",
    stub="""
    def polite_total(numbers, chunk):
        total = 0
        for number in numbers:
            added = 0
            total += number
            added += 1
            if added == chunk:
                yield total
        return total
    """,
    code="""
    def polite_total(numbers, chunk):
        total = 0
        added = 0
        for number in numbers:
            total += number
            added += 1
            if added == chunk:
                yield total
                added = 0
        return total
    """,
    cases={
        f"`polite_total({numbers}, {chunk})`": (numbers, chunk)
        for numbers, chunk in [
            ([], 2),
            ([5, 7, 1], 2),
            ([5, 7], 1),
            ([1, 2, 3, 4, 5], 2),
            ([4, 0, 9, 2, 6, 1, 8, 3, 5], 3),
        ]
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Put `polite_total([1, 2, 3], 2)` in a `Stepper`. How many steps does it take?",
        "What is the largest value that `added` ever has?",
        "`added` must live from one number to the next, and go back to 0 at each "
        "`yield`.",
    ],
    why="""
    `added` went back to 0 for every number, so it never grew past 1 and the `yield` was
    never reached. The total was still right, which is why such a bug survives: only the
    other tasks suffer. The count has to start before the loop, and start again after
    each `yield`.
    """,
)
