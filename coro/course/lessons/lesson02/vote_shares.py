"""A second pass over an iterator that the first has used up."""

import ast
import inspect
from collections.abc import Callable, Iterator
from typing import Any

from coro.course.authoring import Exercise, Log, Miss


def probe(answer: Any, votes: Callable[[], object], log: Log) -> None:
    result = answer(votes())
    if isinstance(result, list):
        # Dividing first or multiplying first may differ in the last digit.
        result = [round(share, 9) for share in result]
    log.value("the result", result)


def diagnose(miss: Miss) -> str | None:
    source, votes = miss.source, miss.case()
    if inspect.isgeneratorfunction(miss.answer):
        return "A `yield` makes `shares` a generator function. It must return a list."
    if isinstance(miss.error, ZeroDivisionError):
        if not list(miss.case()):
            return "With no votes, there is nothing to divide. The result is `[]`."
        if not isinstance(votes, list):
            return "The total is 0. Was `votes` exhausted before you added it up?"
    if isinstance(votes, Iterator) and type(votes).__name__ in str(miss.error):
        return "An iterator cannot be measured, sliced or copied. It has only `next`."
    if miss.kind != "differs":
        return None
    if not isinstance(miss.actual, list):
        return "The result must be a list. What does your code return in this case?"
    if miss.actual == [] and (source.has("iter(_)") or not isinstance(votes, list)):
        if source.mentions("copy", "deepcopy"):
            return "Not every iterator can be copied or restarted. Keep the values."
        if source.has("iter(_)"):
            return "`iter` does not rewind an iterator. Keep the values in a list."
        if source.has("list(_)") or source.has("tuple(_)"):
            return (
                "You make a list, but `votes` is still gone through more than once. "
                "Make the list first, keep it, and use only the list after that."
            )
        return "The first pass exhausts `votes`. Where can you keep its values?"
    if len(miss.actual) != len(miss.expected):
        return (
            "There must be one share for each count. Which counts does your loop see?"
        )
    if source.has(ast.Set | ast.SetComp) or source.mentions("set", "sorted"):
        return "The shares must keep the order of the counts."
    return (
        "Each share is `100 * count / total`. Compare your sum and formula with that."
    )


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
