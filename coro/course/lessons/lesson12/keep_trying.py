"""A retry loop that takes a kill for one more failure."""

from itertools import count
from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson12.story import Story, Work, describe, raised
from coro.course.lessons.slips import slip
from coro.requests import Steps

ATTEMPT = "attempt_{}"

TEMPLATE = """
def keep_trying(attempt, tries):
    for _ in range(tries):
        try:
            return (yield from coro.timeout(2, attempt()))
        except ({caught}):
            yield coro.sleep(1)
    raise ConnectionError("gave up")
"""


def probe(answer: Any, case: tuple[list[Work], float | None], log: Log) -> None:
    plans, kill_at = case
    story, numbers = Story(log), count()

    def attempt() -> Steps:
        number = next(numbers)
        return story.work(ATTEMPT.format(number + 1), plans[number % len(plans)])

    # An answer that gives up may pause after its last attempt, or not.
    gives_up = kill_at is None and plans[-1] in (BROKEN, SLOW)
    story.tell("keep_trying", answer(attempt, len(plans)), kill_at, timed=not gives_up)


def diagnose(miss: Miss) -> str | None:
    plans, kill_at = miss.case
    if (told := slip(miss)) or miss.kind == "raised":
        return told
    if plans[0].gives is PermissionError:
        return clues.too_wide(miss, PermissionError)
    if kill_at is None:
        error = TimeoutError if SLOW in plans else ConnectionError
        return clues.uncaught(miss, error) or clues.leaves_after_an_error(miss)
    if any(event.who == ATTEMPT.format(2) for event in miss.actual_tags):
        return say(
            "The kill was caught, and counted as a failed attempt. When its time "
            "runs out, `timeout` raises `TimeoutError`, so any `Cancelled` that you "
            "see is a real kill. Which `except` catches it?"
        )
    if not raised(miss.actual_tags, coro.Cancelled):
        return say(
            "The loop stops, but hides the kill from its caller. The `Cancelled` must "
            "go on."
        )
    return None


BROKEN, SLOW = Work(1, ConnectionError), Work(9)

KEEP_TRYING = Exercise(
    "keep_trying",
    code=TEMPLATE.format(caught="ConnectionError, TimeoutError"),
    stub=TEMPLATE.format(caught="ConnectionError, TimeoutError, coro.Cancelled"),
    given={"coro": coro},
    cases={
        "an attempt that works": ([Work(1)], None),
        "an attempt that fails, then one that works": ([BROKEN, Work(1)], None),
        "an attempt that is too slow, then one that works": ([SLOW, Work(1)], None),
        "three attempts, none of which works": ([SLOW, BROKEN, SLOW], None),
        "one attempt, which fails": ([BROKEN], None),
        "two slow attempts, and a kill after 1 s": ([SLOW, SLOW], 1),
        "one slow attempt, and a kill after 1 s": ([SLOW], 1),
        "an attempt that fails after 1 s, and a kill at 1.5 s": ([BROKEN, SLOW], 1.5),
        "an attempt that raises another error, `PermissionError`": (
            [Work(1, PermissionError), Work(1)],
            None,
        ),
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    hints=[
        "For each exception in the `except` line, say who raises it, and why.",
        "When time runs out, the attempt sees `Cancelled`. What does the caller of "
        "`timeout` see? So what can a `Cancelled` in `keep_trying` mean?",
    ],
    why="""
    A deadline cancels the attempt, but only the attempt sees that `Cancelled`. Your
    loop gets `TimeoutError`. So a `Cancelled` that comes out of `timeout` has another
    cause: a kill, or the deadline of an outer `timeout`. Both mean stop, and the loop
    must not try again.
    """,
)
