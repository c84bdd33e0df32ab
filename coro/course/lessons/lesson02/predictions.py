"""Lesson 02: an iterator keeps its position between loops."""

from coro.course.authoring import Choice, Quiz

SECOND_LOOP = Quiz(
    "second_loop",
    program="""
    orders = iter(["soup", "rice", "tea"])

    for dish in orders:
        print("first:", dish)
        break

    for dish in orders:
        print("second:", dish)
    """,
    choices=[
        Choice(
            "first: soup\nsecond: soup\nsecond: rice\nsecond: tea",
            "A list would give the second loop a new iterator. But `orders` is an "
            "iterator already: `iter` gives it back, at the same position.",
        ),
        Choice(
            "first: soup\nsecond: rice\nsecond: tea",
            "The position belongs to the iterator, not to the loop. The second loop "
            "just goes on calling `next`.",
        ),
        Choice(
            "first: soup",
            "`break` ends the loop, and does nothing to the iterator. It still has two "
            "values to give.",
        ),
        Choice(
            "first: soup\nsecond: tea",
            "A loop never reads ahead. It called `next` once, and left by `break` "
            "before it could call it again.",
        ),
    ],
)
