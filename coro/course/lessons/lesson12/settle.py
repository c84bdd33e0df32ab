"""Telling the three endings of a task apart."""

from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.lesson12.story import Story, Work, raised
from coro.course.lessons.slips import describe_error, slip
from coro.requests import Steps

CANCELLED = (
    "`Cancelled` is raised inside the killed task. Its waiter gets `TaskKilled`."
)

CODE = """
def settle(task):
    try:
        return "done", (yield coro.wait(task))
    except coro.TaskKilled:
        return "killed", None
    except Exception as error:
        return "failed", error
"""


class BadFile(Exception):
    """No list of built-in errors holds this one."""


def probe(answer: Any, case: tuple[Work, str], log: Log) -> None:
    plan, victim = case
    story = Story(log)
    scheduler = story.scheduler
    task = scheduler.spawn(story.work("download", plan), name="download")

    def killer() -> Steps:
        yield coro.sleep(1)
        yield coro.kill(task)

    def later() -> Steps:
        yield coro.sleep(3)
        return (yield from answer(task))

    if victim in ("task", "task, earlier"):
        scheduler.spawn(killer())
    call = later() if victim == "task, earlier" else answer(task)
    story.tell("settle", call, kill_at=1 if victim == "caller" else None)


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    if not miss.source.mentions("wait"):
        return "Your code never waits for the task. Use `yield coro.wait(task)`."
    for event in miss.actual_tags:
        if isinstance(event.value, tuple) and isinstance(
            event.value[-1], TypeError | NameError | AttributeError
        ):
            return (
                "Your `except` caught an error of your own code: "
                f"`{event.value[-1]!r}`."
            )
    plan, victim = miss.case
    if victim == "caller":
        return clues.too_wide(miss, coro.Cancelled) or clues.finally_returns(miss)
    error = coro.TaskKilled if victim else plan.gives
    if isinstance(error, type) and (
        isinstance(miss.error, error) or raised(miss.actual_tags, error)
    ):
        if victim and miss.source.mentions("Cancelled"):
            return CANCELLED
        return clues.uncaught(miss, error) or (
            f"The `{error.__name__}` came out of `settle`. Is the `wait` inside "
            "the `try`?"
        )
    if (
        miss.kind != "differs"
        or not miss.actual_tag
        or miss.expected_tag.how != "returned"
    ):
        return None
    got, wanted = miss.actual_tag.value, miss.expected_tag.value
    if got is None:
        return (
            "`settle` ended with no result. Is there a `return` for a task that ends "
            f"as `{wanted[0]!r}`?"
        )
    if not isinstance(got, tuple) or len(got) != 2:
        return "The result should always be a tuple of two: a word, and then a value."
    if got[1] == wanted[0]:
        return "The two parts are in the wrong order. The word comes first."
    if victim and got[0] == "failed":
        if miss.source.mentions("Cancelled"):
            return CANCELLED
        return (
            "`TaskKilled` is an `Exception` too, and the first clause that fits is "
            "used. It needs a clause of its own, before `except Exception`."
        )
    if got[0] != wanted[0]:
        return (
            f"The word for this ending is `{wanted[0]!r}`, and yours is `{got[0]!r}`."
        )
    if wanted[0] == "done":
        return clues.dropped(miss, "_.wait(_)") or (
            "The second part should be the task's result, which is the value of "
            "your `yield`."
        )
    if victim:
        return "For a task that was killed, the second part should be `None`."
    return (
        "The second part should be the exception itself, as `except ... as error` "
        "gives it."
    )


SETTLE = Exercise(
    "settle",
    code=CODE,
    given={"coro": coro},
    cases={
        "a task that returns 7 after 2 s": (Work(2, 7), ""),
        "a task that returns `None` at once": (Work(0, None), ""),
        "a task that raises `ConnectionError` after 2 s": (
            Work(2, ConnectionError),
            "",
        ),
        "a task that raises `KeyError` at once": (Work(0, KeyError), ""),
        "a task that raises an error of its own class": (Work(1, BadFile), ""),
        "a task that is killed after 1 s": (Work(2), "task"),
        "a task that was killed before the call": (Work(2), "task, earlier"),
        "a task of 2 s, whose waiter is killed after 1 s": (Work(2), "caller"),
    },
    probe=probe,
    describe=describe_error,
    diagnose=diagnose,
    hints=[
        "`yield coro.wait(task)` can end in three ways. What are they?",
        "Use one `try` with two `except` clauses. `coro.TaskKilled` is a kind of "
        "`Exception`, so their order matters.",
    ],
    why="""
    `wait` tells the waiter how the task ended. It gives a result, raises an error
    again, and raises `TaskKilled` for a kill. The waiter has then received the error,
    so `run` does not raise it again. A kill of the waiter itself arrives at the same
    `yield` as `Cancelled`. That is not an `Exception`, so neither clause catches it.
    """,
)
