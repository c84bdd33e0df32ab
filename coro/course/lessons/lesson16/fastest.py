"""A race between coroutines that leaves no task behind."""

import ast
import asyncio
import re
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.on_asyncio import PLANNED, asyncio_slip, run, wrong_ending

CODE = """
import asyncio


async def fastest(*coroutines):
    tasks = [asyncio.create_task(each) for each in coroutines]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
"""


class Case(NamedTuple):
    turns: dict[str, int]
    fails: str = ""
    cancelled: bool = False


async def pass_turns(turns: int) -> None:
    for _ in range(turns):
        await asyncio.sleep(0)


async def race(answer: Any, case: Case, log: Log) -> None:
    states = dict.fromkeys(case.turns, "running")

    async def mirror(name: str) -> str:
        try:
            await pass_turns(case.turns[name])
        except asyncio.CancelledError:
            states[name] = "cleaning"
            # Each needs another time, so a wait for only one of them is too short.
            await pass_turns(case.turns[name] // 5 + 20)
            states[name] = "cancelled"
            raise
        states[name] = "finished"
        if name == case.fails:
            raise ConnectionError(name)
        return name

    task = asyncio.create_task(answer(*map(mirror, case.turns)))
    if case.cancelled:
        await pass_turns(10)
        task.cancel()
    await asyncio.wait([task])
    # A `TaskGroup` wraps the winner's error, so the caller does not get that error.
    planned = (*PLANNED, ExceptionGroup) if case.fails else PLANNED
    log.call("`fastest`", task.result, catch=planned, tag="call")
    winner = None if case.cancelled else min(case.turns, key=case.turns.__getitem__)
    complaints = {
        "running": say("`fastest` ended, and a task was still at work."),
        "cleaning": say("`fastest` ended before a task had finished its clean-up."),
        "finished": say("A task that should have been cancelled ran to its end."),
    }
    for name, state in states.items():
        if name != winner and state in complaints:
            log.require(False, complaints[state], tag=state)


def probe(answer: Any, case: Case, log: Log) -> None:
    run(lambda: race(answer, case, log)).log_outcome(log)


def diagnose(miss: Miss) -> str | None:
    if told := asyncio_slip(miss) or clues.not_waited_for(miss, "_.wait(...)", "await"):
        return told
    if re.search("'(set|tuple)' object|empty set", str(miss.error)):
        return say(
            "`asyncio.wait` gives two sets: first the tasks that have ended, and then "
            "the others. A set has no index, and `pop()` takes a task out of it. Which "
            "set do you use, and how?"
        )
    if miss.source.has("_, _ = await _.wait(_)") and not miss.source.has(ast.keyword):
        return say(
            "`asyncio.wait` waits for all the tasks, unless you give it "
            "`return_when=asyncio.FIRST_COMPLETED`."
        )
    if miss.kind == "differs":
        return wrong_ending(miss)
    if miss.expected_tag not in ("running", "cleaning"):
        return None
    if miss.case.fails or miss.case.cancelled:
        return say(
            "An exception skipped part of your clean-up. Is the first wait inside a "
            "`try`, and does its `finally` both cancel the tasks and wait for them?"
        )
    if miss.expected_tag == "cleaning" or not miss.source.mentions("cancel"):
        return say(
            "`cancel()` only asks a task to stop. Do you cancel every loser before you "
            "wait for any, and then wait for them all?"
        )
    return None


FASTEST = Exercise(
    "fastest",
    code=CODE,
    cases={
        "one coroutine, `a`": Case({"a": 5}),
        "a slow `a` and a quick `b`": Case({"a": 90, "b": 5}),
        "`a`, `b` and `c`, of which `a` is quickest": Case({"a": 5, "b": 90, "c": 60}),
        "`a` is quickest, but `b` and `c` are close behind": Case(
            {"a": 5, "b": 20, "c": 25}
        ),
        "a slow `a`, and a quick `b` that raises": Case({"a": 90, "b": 5}, fails="b"),
        "`fastest` is cancelled while `a` and `b` run": Case(
            {"a": 90, "b": 60}, cancelled=True
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Make a task of each coroutine, and wait until the first is done.",
        "`fastest` can end in three ways: with a result, with an error, or by being "
        "cancelled. All three need the same clean-up.",
        "In a `finally`, cancel every task (that does nothing to one that has ended), "
        "and then wait for all of them.",
    ],
    why="""
    `result()` returns the winner's value or raises its error, and a cancellation comes
    out of the first `wait`. All three leave through the `finally`. There, `cancel()`
    only asks for an exception at each loser's next turn, as `kill` does. So a second
    `wait` gives them those turns. No task is left when the call ends.
    """,
)
