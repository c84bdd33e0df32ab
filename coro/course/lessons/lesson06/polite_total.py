"""A hunt for the counter that never grows, which turns a task into a hog."""

from itertools import islice
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons.basics import as_generator
from coro.observe.messages import together


def probe(answer: Any, case: tuple[list[int], int], log: Log) -> None:
    numbers, chunk = case
    steps = len(numbers) // chunk + 1
    task = as_generator(answer(numbers, chunk), log)
    for number in range(1, steps + 1):
        log.step(say("step {n}", n=number), task.send, None)


def diagnose(miss: Miss) -> str | None:
    if miss.kind != "differs":
        return None
    # Each total of these numbers shows how many of them it holds.
    match totals := list(islice(miss.answer([10] * 10, 3), 12)):
        case [30, 60, 90]:
            return None
        case [30, 60, 90, 100]:
            advice = say("Yield only after a full chunk. The rest is only returned.")
        case [10, 40, 70, 100] | [40, 70, 100] if miss.source.has("enumerate(_)"):
            advice = say("`enumerate` counts from 0. Which index completes a chunk?")
        case [30] | [30, 40, *_] if miss.source.has("_ += 1"):
            advice = say("After a `yield`, the count must start again from 0.")
        case [first, second, third] if first == second == third:
            advice = say("Each value must be the total of all the numbers so far.")
        case _:
            advice = say("It should yield 30, 60 and 90.")
    told = say(
        "With ten 10s and a chunk of 3, it yields {totals}.", totals=quote(totals)
    )
    return together(told, advice)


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
        "each `yield`.",
    ],
    why="""
    `added` went back to 0 for every number, so it never grew past 1 and the `yield` was
    never reached. The total was still right, so such a bug is easy to miss: only
    the other tasks wait. The count has to start before the loop, and start again after
    each `yield`.
    """,
)
