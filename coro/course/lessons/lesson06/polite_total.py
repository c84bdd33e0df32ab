"""A hunt for the counter that never grows, which turns a task into a hog."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss
from coro.course.checker.quoting import quote


def probe(answer: Any, case: tuple[list[int], int], log: Log) -> None:
    numbers, chunk = case
    steps = len(numbers) // chunk + 1
    task = answer(numbers, chunk)
    log.require(inspect.isgenerator(task), "`polite_total` must be a generator.")
    for number in range(1, steps + 1):
        log.step(f"step {number}", task.send, None)


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if miss.kind != "differs":
        return None
    # Each total of these numbers shows how many of them it holds.
    task = miss.answer([10] * 10, 3)
    totals: list[object] = []
    try:
        while len(totals) < 12:
            totals.append(next(task))
    except StopIteration as stop:
        result = stop.value
    else:
        return (
            "It yields again and again. Is the `yield` reached only once for a chunk?"
        )
    told = f"With ten 10s and a chunk of 3, it yields {quote(totals)}."
    if None in totals:
        return "A `yield` gives `None`. Yield the total so far."
    if totals == [30, 60, 90]:
        if result == 100:
            return "It works for ten 10s and a chunk of 3. What is different here?"
        return "The yields are right, but not the result. Return the total of them all."
    if not totals:
        for reset in source.find("_ = 0", Loop):
            if isinstance(next(source.around(reset)), Loop):
                return (
                    f"It never yields. Line {reset.lineno} is not under the `if`, so "
                    "it "
                    "sets the count to 0 for every number."
                )
        return f"{told} Does the count grow by 1 for each number, up to `chunk`?"
    if totals == [30] and result == 100:
        return "It yields only once. After a `yield`, the count must start again."
    if totals == [30, 60, 90, 100]:
        return "Yield only after a full chunk. What is left over is only returned."
    if totals in ([3, 3, 3], [10, 10, 10], [3, 6, 9]):
        return f"{told} The moments are right, but not the values. Yield the total."
    if totals == [30, 30, 30]:
        return f"{told} Only the count starts again: yield the total of all so far."
    if totals[:2] == [30, 40]:
        return f"{told} After the first chunk it yields every time. Is the count reset?"
    if len(totals) == 1:
        return f"{told} It must yield after every chunk. Which variable starts again?"
    return (
        f"{told} It yields at the wrong number. Where does the count start, and do you "
        "add and count before you test?"
    )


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
            ([3, 3, 3], 2),
            ([4, 0, 9, 2, 6, 1, 8, 3, 5], 3),
        ]
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Put `polite_total([1, 2, 3], 2)` in a `Stepper`. How many steps does it take?",
        "What is the largest value that `added` ever has?",
        "`added` must keep its value from one number to the next, and go back to 0 at "
        "each "
        "`yield`.",
    ],
    why="""
    `added` went back to 0 for every number, so it never grew past 1 and the `yield` was
    never reached. The total was still right, so such a bug is easy to miss: only
    the other tasks wait. The count has to start before the loop, and start again after
    each `yield`.
    """,
)
