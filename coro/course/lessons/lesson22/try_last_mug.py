"""Repairing a test whose fake never waits, and whose `assert` allows too much."""

import asyncio
from typing import Any

from coro import aio
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import on_asyncio
from coro.course.lessons.lesson22.examine import describe, judge_test

STUB = """
async def try_last_mug(buy):
    async def pay():
        pass

    stock = ["mug"]
    sold = await asyncio.gather(buy(stock, pay), buy(stock, pay))
    assert sold.count(True) == 1

    stock = ["mug"]
    if await aio.cancel_anywhere(buy(stock, pay)):  # the customer left
        assert len(stock) <= 1
"""

CODE = STUB.replace("pass", "await asyncio.sleep(1)").replace("<= 1", "== 1")


async def buy(stock: list[str], pay: Any) -> bool:
    if not stock:
        return False
    mug = stock.pop()
    try:
        await pay()
    except BaseException:
        stock.append(mug)
        raise
    return True


async def sells_twice(stock: list[str], pay: Any) -> bool:
    if not stock:
        return False
    await pay()
    del stock[-1:]
    return True


async def loses_the_mug(stock: list[str], pay: Any) -> bool:
    if not stock:
        return False
    stock.pop()
    await pay()
    return True


def probe(answer: Any, version: Any, log: Log) -> None:
    judge_test(answer, version, log, right=version is buy)


def diagnose(miss: Miss) -> str | None:
    if told := on_asyncio.asyncio_slip(miss):
        return told
    if miss.case is buy and isinstance(miss.error, AssertionError):
        return say(
            "Is that line true under every schedule? The customer may also stay, and "
            "buy the mug."
        )
    if miss.kind == "rule" and miss.case is sells_twice:
        return say("Does `pay` really wait, so that the other customer gets a turn?")
    if miss.kind == "rule" and miss.case is loses_the_mug:
        return say("If the customer has left, exactly how many mugs must be in stock?")
    return None


TRY_LAST_MUG = Exercise(
    "try_last_mug",
    code=CODE,
    stub=STUB,
    given={"asyncio": asyncio, "aio": aio},
    cases={
        "a right `buy`": buy,
        "a `buy` that sells the last mug twice": sells_twice,
        "a `buy` that loses the mug when the customer leaves": loses_the_mug,
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    hints=[
        "Both bugs need a pause during the payment. Does this `pay` ever pause?",
        "The last `assert` is true even if the mug is lost. How many mugs must there "
        "be when the customer has left?",
    ],
    why="""
    A test needs two things to catch a bug. Its fake must let the bug happen, and its
    `assert` must be false when it does.
    """,
)
