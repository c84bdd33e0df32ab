"""The loop of a scheduler, before the lesson shows one."""

import ast

from coro.course.authoring import Exercise, Miss, say
from coro.course.lessons.lesson06.step_order import describe, probe, queue_slip, trace

CODE = """
from collections import deque


def round_robin(generators):
    ready = deque(generators)
    while ready:
        generator = ready.popleft()
        try:
            next(generator)
        except StopIteration:
            continue
        ready.append(generator)
"""


def yielding(**yields: int) -> tuple[dict[str, int]]:
    """The case of generators that yield so many times, and then take a last step."""
    return ({name: n + 1 for name, n in yields.items()},)


def diagnose(miss: Miss) -> str | None:
    if told := queue_slip(miss):
        return told
    if miss.kind == "endless" and miss.actual_tags:
        return say(
            "Does a generator that has ended leave the list for good, and does your "
            "`while` stop when that list is empty?"
        )
    if miss.error or miss.kind not in ("missing", "differs"):
        return None
    so_far, seen = miss.expected_tags[: miss.index], miss.actual_tag
    if not so_far:
        return None
    ended = so_far.count(so_far[-1]) == miss.case[0][so_far[-1]]
    if ended and not seen:
        return say(
            "One generator ended, and that stopped them all. What ends your loop?"
        )
    if not seen:
        return say(
            "A generator yielded, but got no other turn. Does it stay in the queue "
            "after a `yield`, whatever the value, and does your loop go round again?"
        )
    if seen == so_far[-1]:
        return say(
            "The same generator ran twice. Each turn is just one `next`, and then all "
            "the others have theirs."
        )
    for loop in miss.source.find(ast.For) if ended else []:
        if miss.source.has(ast.Break, loop):
            return say(
                "`break` ends the round, so the rest of the list lose their turn. Can "
                "the round go on after a generator has ended?"
            )
        items = ast.unparse(loop.iter)
        if any(miss.source.has(f"{items}.{m}(_)", loop) for m in ("remove", "pop")):
            return say(
                "You remove from a list while you loop over it, so the loop skips the "
                "next item. Loop over a copy, or use a queue."
            )
    return None


ROUND_ROBIN = Exercise(
    "round_robin",
    code=CODE,
    cases={
        "one generator, `a`, that yields once": yielding(a=1),
        "an empty list": yielding(),
        "`a` and `b`, which each yield twice": yielding(a=2, b=2),
        "`a`, which ends without yielding, and `b`, which yields once": yielding(
            a=0, b=1
        ),
        "`a`, `b` and `c`, which yield 1, 2 and 2 times": yielding(a=1, b=2, c=2),
        "`a` to `d`, which yield 4, 0, 6 and 3 times": yielding(a=4, b=0, c=6, d=3),
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    trace=trace,
    hints=[
        "Think of people who wait in a line for one swing. Where do you go after your "
        "turn?",
        "`next(generator)` runs one step. It raises `StopIteration` if the generator "
        "ends in that step.",
        "While the queue is not empty: take the generator at the front, call `next` on "
        "it, and put it at the back unless it has ended.",
    ],
    why="""
    The queue holds exactly the generators that still have work, in the order of their
    next turns. Each leaves from the front and returns at the back, so all the others
    run before it runs again. One that ends is simply not put back: nothing is removed
    from the middle, nobody's turn is skipped, and the loop ends with the queue empty.
    """,
)
