"""A second pass over an iterator that the first has used up."""

from collections.abc import Callable, Iterator
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say


def probe(answer: Any, votes: Callable[[], object], log: Log) -> None:
    result = answer(votes())
    if isinstance(result, list):
        # Dividing first or multiplying first may differ in the last digit.
        result = [round(n, 9) if isinstance(n, float) else n for n in result]
    log.value(say("the result"), result)


def diagnose(miss: Miss) -> str | None:
    votes = miss.case()
    can_run_out = isinstance(votes, Iterator) and list(votes)
    if isinstance(miss.error, ZeroDivisionError) and can_run_out:
        return say("The total is 0. Was `votes` exhausted before you added it up?")
    if miss.kind != "differs" or not isinstance(miss.actual, list):
        return None
    # An iterator is to blame only if the same counts in a list give more shares.
    fewer = len(miss.actual) < len(miss.answer(list(miss.case())))
    if fewer or (not miss.actual and miss.source.has("iter(_)")):
        return say(
            "The first pass exhausts an iterator, and neither `iter` nor another name "
            "starts it again. Can you keep its values first, and then use only what "
            "you kept?"
        )
    if miss.actual[:1] == [100] and miss.actual[-1:] == miss.expected[-1:] != [100]:
        return say(
            "The first share is 100, and the last is right. Is the total complete "
            "before you divide by it?"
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
        "`shares(range(1, 4))`": lambda: range(1, 4),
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
