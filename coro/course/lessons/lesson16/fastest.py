"""A race between coroutines that leaves no task behind."""

import asyncio
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss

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
            await pass_turns(10)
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


def diagnose(miss: Miss) -> str | None:
    if isinstance(miss.error, TypeError) and "coroutines" in str(miss.error):
        return "`asyncio.wait` takes tasks. Make them with `asyncio.create_task`."
    if "bad yield" in str(miss.error):
        return "This runs on asyncio, where `coro`'s calls do not work. Use asyncio's."
    if miss.kind != "differs":
        return None
    if isinstance(miss.actual, asyncio.Future):
        return "That is the task that won. Its `result()` is what the caller wants."
    if miss.index == 0:
        if miss.actual is asyncio.CancelledError:
            return "Awaiting a cancelled task raises. `asyncio.wait` only waits for it."
        if miss.case.fails or miss.case.cancelled:
            return "The exception must reach the caller. Clean up, and let it go on."
        return "The first to end wins, wherever it stands among the arguments."
    if miss.actual == CLEANING:
        return "`cancel()` only asks. Wait for the losers to finish cleaning up."
    if miss.case.fails or miss.case.cancelled:
        return "An exception skips your clean-up. Put it in a `finally`."
    return "The losers run on, though nobody wants their results. Cancel them."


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
        "There are three ways out: a result, an error, and your own cancellation. The "
        "same clean-up serves all three.",
        "In a `finally`, cancel every task (it does nothing to one that has ended), "
        "and then wait for all of them.",
    ],
    why="""
    `result()` returns the winner's value or raises its error, and a cancellation comes
    out of the first `wait`. All three leave through the `finally`. There `cancel()`
    only arranges for an exception at each loser's next turn, just as `kill` does, so a
    second `wait` gives them those turns. No task outlives the call.
    """,
)
