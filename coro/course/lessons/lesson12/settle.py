"""Telling the three endings of a task apart."""

from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson12.story import Story, Work
from coro.course.lessons.slips import names_in, slip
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


def probe(answer: Any, case: tuple[Work, str], log: Log) -> None:
    plan, victim = case
    story = Story(log)
    scheduler = story.scheduler
    task = scheduler.spawn(story.work("download", plan), name="download")

    def killer() -> Steps:
        yield coro.sleep(1)
        yield coro.kill(task)

    if victim == "task":
        scheduler.spawn(killer())
    story.tell("settle", answer(task), kill_at=1 if victim == "caller" else None)


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    if isinstance(miss.error, NameError | AttributeError | TypeError):
        return None
    plan, victim = miss.case
    if victim == "caller":
        return (
            "That `Cancelled` was meant for the task that runs `settle`. Let it pass: "
            "catch no more than `Exception`."
        )
    expects_cancelled = "Cancelled" in names_in(miss.answer)
    returned = miss.actual_tag and miss.actual_tag.value
    parts = returned if isinstance(returned, tuple | list) else [returned]
    if victim == "task" and "failed" in parts and not expects_cancelled:
        return "`TaskKilled` is an `Exception` too, and the first clause to fit wins."
    if victim == "task":
        return "`Cancelled` is raised in the victim. Its waiter gets `TaskKilled`."
    if isinstance(plan.gives, type):
        return 'Catch the error that `wait` raises, and return it beside `"failed"`.'
    return 'Return `"done"` and the answer to `yield coro.wait(task)`, as a tuple.'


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
        "a task that is killed after 1 s": (Work(2), "task"),
        "a task of 2 s, whose waiter is killed after 1 s": (Work(2), "caller"),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`yield coro.wait(task)` has three ways to end. What is each of them?",
        "Use one `try` with two `except` clauses. `coro.TaskKilled` is a kind of "
        "`Exception`, so their order matters.",
    ],
    why="""
    `wait` hands the task's ending to the waiter: a result as its answer, an error by
    raising it, and a kill as `TaskKilled`. Catching the error counts as hearing it, so
    `run` does not raise it again. A kill of the waiter itself arrives at the same yield
    as `Cancelled`, which is no `Exception`, so it passes both clauses.
    """,
)
