"""A second pass over an iterator that the first has used up."""

from collections.abc import Callable
from typing import Any

from coro.course.authoring import Exercise, Log, Miss


def probe(answer: Any, votes: Callable[[], object], log: Log) -> None:
    result = answer(votes())
    if isinstance(result, list):
        # Dividing first or multiplying first may differ in the last digit.
        result = [round(share, 9) for share in result]
    log.value("the result", result)


def diagnose(miss: Miss) -> str | None:
    if isinstance(miss.error, ZeroDivisionError):
        return "The total is 0. Were the votes used up before `sum` saw them?"
    if isinstance(miss.error, TypeError | AttributeError):
        return "An iterator cannot be measured, sliced or copied. It has only `next`."
    if miss.actual == [] and isinstance(miss.case(), map):
        return "Not every iterator can be copied or restarted. Keep the values instead."
    if miss.actual == []:
        return (
            "The first pass uses the iterator up, and `iter` does not rewind it. Keep "
            "the values somewhere that you can go through twice."
        )
    return None


VOTE_SHARES = Exercise(
    "vote_shares",
    code="""
    def shares(votes):
        counts = list(votes)
        total = sum(counts)
        return [100 * count / total for count in counts]
    """,
    stub="""
    def shares(votes):
        total = sum(votes)
        return [100 * count / total for count in votes]
    """,
    cases={
        "`shares([])`": lambda: [],
        "`shares([1, 3])`": lambda: [1, 3],
        "`shares(iter([1, 3]))`": lambda: iter([1, 3]),
        '`shares(map(int, ["1", "3"]))`': lambda: map(int, ["1", "3"]),
        "`shares(iter([7, 2, 2, 10]))`": lambda: iter([7, 2, 2, 10]),
        "`shares(iter([]))`": lambda: iter([]),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "How many times does `shares` go through `votes`? `sum` counts as one.",
        "You need the total before the first share, so two passes cannot be avoided. "
        "What kind of object allows two?",
    ],
    why="""
    `sum` exhausted the iterator, so the comprehension found nothing and made an empty
    list. `list(votes)` goes through the argument just once, and a list gives each later
    pass a new iterator.
    """,
)
