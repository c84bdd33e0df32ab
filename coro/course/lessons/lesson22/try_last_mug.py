"""Repairing a test whose fake never waits, and whose `assert` allows too much."""

import ast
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
    source = miss.source
    if isinstance(miss.error, AssertionError) and not source.has(ast.If | ast.IfExp):
        line, calls = source.raised_at(miss.error), source.find("_.cancel_anywhere(_)")
        if line and calls and line.lineno > calls[0].lineno:
            return say(
                "Is that line true under every schedule? The customer may also stay, "
                "and buy the mug."
            )
    if miss.case is buy:
        return None
    if source.own("return _", source.function("try_last_mug")):
        return say("A test fails only if it raises. Use `assert`, and not `return`.")
    waits = source.has("asyncio.sleep") or source.has(ast.Await, source.function("pay"))
    if miss.case is sells_twice and not waits:
        return say("Does `pay` really wait, so that the other customer gets a turn?")
    if miss.case is loses_the_mug and source.has("len(stock) <= 1"):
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
