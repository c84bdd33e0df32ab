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


def escaped(miss: Miss, error: type[BaseException]) -> str:
    """An error that the answer should catch has come out of it."""
    return clues.uncaught(miss, error) or say(
        "The `{error}` came out of your code. Is every line that can raise it inside "
        "the `try` that catches it, and does that `except` not raise it again?",
        error=error.__name__,
    )


def wrong_timeout(miss: Miss, word: str) -> str | None:
    """`coro.timeout` is miswritten. `word` is what must stand before it."""
    if str(miss.error).startswith("timeout() needs a new"):
        return say("A coroutine runs only once. Make a new one for each attempt.")
    if isinstance(miss.error, TypeError) and str(miss.error).startswith("timeout()"):
        return say(
            "`timeout` takes the seconds first, and then a call with no `{word}` of "
            "its own, as in `coro.timeout(5, work())`.",
            word=word,
        )
    call = "_.timeout(...)"
    return clues.not_waited_for(miss, call, word) or clues.dropped(miss, call)
