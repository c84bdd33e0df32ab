"""A race between coroutines that leaves no task behind."""

import ast
import asyncio
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.on_asyncio import asyncio_slip

CLEANING = "cleaning up"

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
    states = dict.fromkeys(case.turns, "not started")

    async def mirror(name: str) -> str:
        states[name] = "running"
        try:
            await pass_turns(case.turns[name])
        except asyncio.CancelledError:
            await pass_turns(1)
            states[name] = CLEANING
            # Each needs another time, so a wait for only one of them is too short.
            await pass_turns(case.turns[name] // 5)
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
    ending = (ConnectionError, asyncio.CancelledError)
    log.call("`fastest`", task.result, catch=ending)
    for name, state in states.items():
        log.value(f"the state of `{name}` when `fastest` ends", state)


def probe(answer: Any, case: Case, log: Log) -> None:
    asyncio.run(race(answer, case, log))


def diagnose_result(miss: Miss) -> str | None:
    if miss.actual is asyncio.CancelledError:
        return (
            "A `CancelledError` came out. `await`, `gather` and `result()` raise it "
            "for a cancelled task, but `asyncio.wait` does not. Do you use one of "
            "them on a loser?"
        )
    if miss.case.fails or miss.case.cancelled:
        error = ConnectionError if miss.case.fails else asyncio.CancelledError
        return clues.finally_returns(miss) or clues.too_wide(miss, error)
    return (
        "The result should come from the first task to end. Which task do you take "
        "it from?"
    )


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, miss.error
    if isinstance(error, TypeError) and "coroutines" in str(error):
        return "`asyncio.wait` takes tasks. Make them with `asyncio.create_task`."
    if isinstance(error, TypeError) and "'set' object is not sub" in str(error):
        return (
            "`asyncio.wait` gives sets, which have no index. `pop()` takes an item "
            "out of a set."
        )
    if isinstance(error, KeyError) and "empty set" in str(error):
        return (
            "That set is empty. `asyncio.wait` gives the ended tasks first, and the "
            "others second. Which do you use, and how often do you pop?"
        )
    if isinstance(error, ValueError) and "empty" in str(error):
        return (
            "`asyncio.wait` needs at least one task, and with one coroutine there "
            "are no losers."
        )
    if isinstance(error, asyncio.InvalidStateError):
        return (
            "That task has not ended, so it has no result yet. Is it the winner, "
            "from the first set that `asyncio.wait` gives?"
        )
    if told := asyncio_slip(miss) or clues.gathers_a_list(miss):
        return told
    if miss.kind != "differs":
        return None
    if (
        source.has("_, _ = await _.wait(_)")
        and not source.mentions("FIRST_COMPLETED")
        and not source.has("'FIRST_COMPLETED'")
    ):
        return (
            "`asyncio.wait` waits for all the tasks, unless you give it "
            "`return_when=asyncio.FIRST_COMPLETED`."
        )
    if miss.index == 0:
        return diagnose_result(miss)
    if not source.mentions("cancel"):
        return (
            "The losers go on running, though nobody wants their results. Cancel them."
        )
    for loop in source.find(ast.For):
        if (
            source.has("_.cancel()", loop)
            and source.has("_.wait(...)", loop)
            and miss.actual == "finished"
        ):
            return (
                "You wait inside the loop that cancels, so a loser can finish before "
                "its turn comes. Cancel them all first."
            )
    if miss.case.fails or miss.case.cancelled:
        if not clues.in_finally(miss, "_.cancel()"):
            return "An exception skips your clean-up. Put it in a `finally`."
        return (
            "After an exception, the tasks were not cleaned up. Is the first wait "
            "inside the `try`, and the second inside the `finally`?"
        )
    if miss.actual == "finished":
        return (
            "A loser ran to its end. Do you cancel every one, before you wait for them?"
        )
    return (
        "A loser had not finished its clean-up. `cancel()` only asks a task to stop. "
        "Do you cancel every loser, and then wait for them all?"
    )


FASTEST = Exercise(
    "fastest",
    code=CODE,
    cases={
        "one coroutine, `a`": Case({"a": 5}),
        "a slow `a` and a quick `b`": Case({"a": 90, "b": 5}),
        "`a`, `b` and `c`, of which `a` is quickest": Case({"a": 5, "b": 90, "c": 60}),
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
