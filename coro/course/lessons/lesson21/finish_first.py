"""Holding a cancellation back until some work has ended."""

import ast
import asyncio
from contextlib import suppress
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues, on_asyncio, task_slips

CODE = """
async def finish_first(coroutine):
    task = asyncio.create_task(coroutine)
    cancellation = None
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as error:
            cancellation = error
    if cancellation is not None:
        raise cancellation
    return task.result()
"""


class Case(NamedTuple):
    cancellations: tuple[int, ...] = ()
    seconds: float = 5
    fails: bool = False
    others: tuple[float, ...] = ()  # when other customers start to pay


async def receive_cancellation() -> None:
    with suppress(asyncio.CancelledError):
        await asyncio.sleep(0)


def probe(answer: Any, case: Case, log: Log) -> None:
    cancellations, seconds, fails, others = case
    states = ["not started"]

    async def payment(caller: Any) -> str:
        states.append("under way")
        try:
            await asyncio.sleep(seconds)
        except asyncio.CancelledError:
            states.append("cancelled")
            raise
        states.append("ended")
        if seconds in cancellations:
            caller.cancel()  # A timer would come just before the end.
        if fails:
            raise ConnectionError
        return "receipt"

    def another_pays() -> None:
        asyncio.ensure_future(answer(asyncio.sleep(0.25)))

    async def caller() -> Any:
        task: Any = asyncio.current_task()
        for start in others:
            asyncio.get_running_loop().call_at(start, another_pays)
        for time in cancellations:
            if time < 0:
                task.cancel()
                await receive_cancellation()
            elif time < seconds:
                asyncio.get_running_loop().call_at(time, task.cancel)
        result = await answer(payment(task))
        # An answer may cancel its own task, where it should raise.
        await receive_cancellation()
        return result

    ending = on_asyncio.run(caller, look=lambda: states[-1])
    ending.log_outcome(log)
    log.value(say("the state of the payment at the end"), ending.seen, tag="payment")
    log.value(say("the time at which the call ends"), ending.time)


def diagnose(miss: Miss) -> str | None:
    if told := on_asyncio.asyncio_slip(miss):
        return told
    source = miss.source
    if miss.case.others:
        return say("One call alone works. Do calls share something, such as a global?")
    if miss.expected_tag == "payment" and miss.actual == "cancelled":
        return say(
            "The cancellation reached the payment. It goes down into any coroutine or "
            "task that you await directly."
        )
    if miss.expected_tag == "payment" and miss.actual == "under way":
        if source.has("Exception") and not clues.catchers(miss, asyncio.CancelledError):
            return say("`except Exception` does not catch `CancelledError`.")
        return say(
            "Your function ended before the payment did. After each cancellation, does "
            "it wait again?"
        )
    if miss.expected is asyncio.CancelledError and miss.how == "gives":
        if not source.has(ast.Raise):
            return say("Remember that you were cancelled, and raise that at the end.")
        if node := clues.first(miss, "return await _", inside=ast.While):
            return say(
                "{piece} returns even after a cancellation, before your `raise` runs.",
                piece=clues.at(node),
            )
    # Only polling gets whole seconds right and fractions wrong.
    return task_slips.POLLS if miss.case.seconds % 1 else None


FINISH_FIRST = Exercise(
    "finish_first",
    code=CODE,
    given={"asyncio": asyncio},
    cases={
        "a payment of 5 seconds": Case(),
        "a payment that raises `ConnectionError`": Case(fails=True),
        "a payment of 5 seconds, and a cancellation at 1": Case((1,)),
        "a payment of 5 seconds, and cancellations at 1, 2 and 3": Case((1, 2, 3)),
        "a cancellation just as the payment ends": Case((5,)),
        "a payment in the clean-up of a caller who was cancelled before": Case((-1,)),
        "a payment of 0.3719 seconds": Case(seconds=0.3719),
        "three cancellations, while other customers pay": Case(
            (1, 2, 3), others=(1.5, 4)
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Give the coroutine a task of its own. Neither `asyncio.wait` nor `shield` "
        "passes a cancellation down to that task.",
        "Wait in a loop, until the task is done. Catch each `CancelledError`, and keep "
        "it for later.",
    ],
    why="""
    The payment has its own task, which `asyncio.wait` never cancels. Each cancellation
    only ends one round of the loop. It is not swallowed, since it is raised at the end.
    """,
)
