"""Telling the three endings of a task apart."""

import ast
from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson12.story import Story, Work, describe, raised
from coro.course.lessons.slips import slip
from coro.requests import Steps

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
    task = story.scheduler.spawn(story.work("download", plan), name="download")

    def later() -> Steps:
        yield coro.sleep(3)
        return (yield from answer(task))

    if victim in ("task", "task, earlier"):
        story.kill(task, 1)
    call = later() if "earlier" in victim else answer(task)
    story.tell("settle", call, kill_at=1 if victim == "caller" else None)


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    source, (plan, victim) = miss.source, miss.case
    if not source.mentions("wait"):
        return say("Your code never waits for the task. Use `yield coro.wait(task)`.")
    if victim == "caller":
        return clues.too_wide(miss, coro.Cancelled) or clues.finally_returns(miss)
    killed = "task" in victim
    if killed and source.mentions("Cancelled") and not source.mentions("TaskKilled"):
        return say(
            "`Cancelled` is raised inside the killed task. Its waiter gets "
            "`TaskKilled`."
        )
    error = coro.TaskKilled if killed else plan.gives
    if isinstance(error, type) and (
        isinstance(miss.error, error) or raised(miss.actual_tags, error)
    ):
        return clues.uncaught(miss, error)
    if miss.kind != "differs" or miss.expected_tag.how != "returned":
        return None
    got = miss.actual_tag.value
    if got is None and not source.has(ast.Return):
        return say(
            "Your code has no `return`. What a task yields goes to the scheduler, so "
            "the caller gets the tuple only if you return it."
        )
    # An answer may also tell the two apart inside one clause.
    by_clause = len(clues.catchers(miss, coro.TaskKilled)) > 1
    match got:
        case "failed", coro.TaskKilled() if by_clause or not source.mentions(
            "TaskKilled"
        ):
            return say(
                "`TaskKilled` is an `Exception` too, and the first clause that fits is "
                "used. Does it have a clause of its own, before `except Exception`?"
            )
        case "failed", str() | type() if miss.expected_tag.value[0] == "failed":
            return say("Give the exception itself, and not its text or its class.")
    return None


SETTLE = Exercise(
    "settle",
    code=CODE,
    given={"coro": coro},
    cases={
        "a task that returns 7 after 2 s": (Work(2, 7), ""),
        "a task that returns 0 after 1 s": (Work(1, 0), ""),
        "a task that returns `None` at once": (Work(0, None), ""),
        "a task that raises `ConnectionError` after 2 s": (
            Work(2, ConnectionError),
            "",
        ),
        "a task that raises `KeyError` at once": (Work(0, KeyError), ""),
        "a task that raises an error of its own class": (Work(1, BadFile), ""),
        "a task that is killed after 1 s": (Work(2), "task"),
        "a task that was killed before the call": (Work(2), "task, earlier"),
        "a task that returned 7 before the call": (Work(2, 7), "earlier"),
        "a task of 2 s, whose waiter is killed after 1 s": (Work(2), "caller"),
    },
    probe=probe,
    describe=describe,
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
