"""The learner writes the test, and the check supplies right and faulty programs."""

import ast
import asyncio
from typing import Any

from coro import aio
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import on_asyncio
from coro.course.lessons.lesson22 import senders
from coro.course.lessons.lesson22.fake_courier import FAKE_COURIER

CODE = """
async def examine(send_all):
    courier = FakeCourier()
    results = await send_all(courier.send, ["A", "B", "C"])
    assert results == ["sent to A", "sent to B", "sent to C"]
    assert courier.most <= 2

    try:
        await send_all(courier.send, ["nowhere", "B"])
    except ConnectionError:
        assert courier.busy == 0
    else:
        raise AssertionError("the error was lost")

    await aio.cancel_anywhere(send_all(courier.send, ["A", "B"]))
    assert courier.busy == 0
"""

SCHEDULES = 100  # for each version, so that a check takes about a second
RIGHT = (senders.one_by_one, senders.two_at_once)
# A test can miss a fault in too many ways to guess, so it is told what the fault is.
FAULTS = {
    senders.in_order_of_arrival: say(
        "It gives the right results, but in the order in which the sends end."
    ),
    senders.three_at_once: say(
        "Given three addresses, it sends all three at once. When it returns, none is "
        "under way any more."
    ),
    senders.hides_an_error: say(
        "It hides the `ConnectionError`, and returns `[]`. If a send fails and no "
        "error comes out, your test must raise an error of its own."
    ),
    senders.goes_on_after_an_error: say(
        "When one send fails, it raises at once, and leaves the others under way."
    ),
    senders.goes_on_when_cancelled: say(
        "When it is cancelled, it ends at once, and leaves its sends under way."
    ),
}


def probe(answer: Any, version: Any, log: Log) -> None:
    judge_test(answer, version, log, right=version in RIGHT)


def judge_test(answer: Any, version: Any, log: Log, right: bool) -> None:
    """The learner's test must pass a right version, and fail for a faulty one."""

    async def main() -> None:
        await answer(version)

    try:
        aio.verify(main, max_schedules=SCHEDULES)
    except AssertionError as failure:
        # The learner's own error comes with the line that raised it.
        if right and failure.__cause__ is not None:
            raise failure.__cause__ from None
        never = say("Under some schedule, your test never ends. What does it wait for?")
        log.require(not right, never)
    else:
        log.require(right, say("Your test passed this faulty version."))


def describe(miss: Miss) -> str | None:
    if miss.kind == "raised":
        return say("Your test should pass this version, but it raised an error.")
    return None


def diagnose(miss: Miss) -> str | None:
    line = miss.source.raised_at(miss.error)
    if isinstance(miss.error, AssertionError) and line:
        if miss.case is senders.one_by_one and ".most == 2" in ast.unparse(line):
            return say("Promise 2 allows fewer than two sends at once.")
    if "object is not callable" in str(miss.error) and any(
        not isinstance(call.args[0], ast.Attribute)
        for call in miss.source.find("send_all(_, _)")
    ):
        return say(
            "`send_all` calls its first argument. Do you give it the method "
            "`courier.send`, with no brackets after it?"
        )
    return on_asyncio.asyncio_slip(miss) or FAULTS.get(miss.case)


EXAMINE = Exercise(
    "examine",
    code=CODE,
    given={"asyncio": asyncio, "aio": aio, "FakeCourier": FAKE_COURIER.solution()},
    stages={
        "Pass the right versions": {
            "a right `send_all` that sends one at a time": senders.one_by_one,
            "a right `send_all` that sends two at once": senders.two_at_once,
        },
        "Catch the faulty versions": {
            "a `send_all` that breaks promise 1": senders.in_order_of_arrival,
            "a `send_all` that breaks promise 2": senders.three_at_once,
            "a `send_all` that breaks promise 3": senders.hides_an_error,
            "a `send_all` that breaks promise 4 after an error": (
                senders.goes_on_after_an_error
            ),
            "a `send_all` that breaks promise 4 in another way": (
                senders.goes_on_when_cancelled
            ),
        },
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    hints=[
        "Call `send_all` three times: with good addresses, with `nowhere` among them, "
        "and inside `aio.cancel_anywhere`.",
        "To expect an error, put the call in a `try`. Its `else` runs if nothing was "
        "raised, so make the test fail there.",
        "After the error, and after the cancellation, `courier.busy` must be 0.",
    ],
    why="""
    Each promise has its own `assert`, and each way to end has its own call. The test
    chooses no delays: `verify` tries the orders. It asserts `most <= 2` and not
    `most == 2`, since a test must allow all that the promises allow.
    """,
)
