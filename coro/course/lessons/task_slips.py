"""Slips with errors and waits, which the lessons from 12 on share."""

from coro.course.authoring import Miss, say
from coro.course.lessons import clues

POLLS = say(
    "Does a task poll, in a loop that waits for another task to act? Let it block on "
    "the very thing that it needs."
)


def swallowed(miss: Miss, error: type[BaseException]) -> str:
    """An error that should reach the answer's caller has not."""
    lost = say(
        "The `{error}` was lost: it must be raised to your caller. Does your code "
        "catch it, or return it, or never wait for the code that raises it?",
        error=error.__name__,
    )
    return clues.finally_returns(miss) or clues.too_wide(miss, error) or lost
