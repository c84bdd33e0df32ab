"""Taking two things, and putting back just those that were taken."""

import ast
import asyncio
from functools import partial
from typing import Any

from coro.aio import cancel_anywhere
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.on_asyncio import asyncio_slip, plain

STUB = """
async def print_poster(printers, cutters, work):
    printer = await printers.get()
    cutter = await cutters.get()
    try:
        return await work(printer, cutter)
    finally:
        cutters.put_nowait(cutter)
        printers.put_nowait(printer)
"""

CODE = """
async def print_poster(printers, cutters, work):
    printer = await printers.get()
    try:
        cutter = await cutters.get()
        try:
            return await work(printer, cutter)
        finally:
            cutters.put_nowait(cutter)
    finally:
        printers.put_nowait(printer)
"""

PLAIN, JAMS, LEAVES = "plain", "jams", "leaves"


def probe(answer: Any, case: str, log: Log) -> None:
    async def main(asked: str) -> object:
        queues: dict[str, asyncio.Queue[str]] = {
            name: asyncio.Queue() for name in ("printer", "cutter")
        }
        seen: dict[str, object] = {"ending": "CancelledError", "early": 0}

        async def comes_free(name: str) -> None:
            await asyncio.sleep(1)
            if name == "printer":
                seen["order"] = int(others[1].done() and queues["cutter"].empty())
            queues[name].put_nowait(name)

        async def work(printer: str, cutter: str) -> str:
            await asyncio.sleep(1)
            seen["early"] = sum(queue.qsize() for queue in queues.values())
            if case == JAMS:
                raise ConnectionError
            return f"{printer} and {cutter}"

        async def customer() -> None:
            try:
                seen["ending"] = plain(await answer(*queues.values(), work))
            except ConnectionError:
                seen["ending"] = "ConnectionError"

        others = [asyncio.create_task(comes_free(name)) for name in queues]
        left = await (cancel_anywhere(customer()) if case == LEAVES else customer())
        for task in others:
            await task
        seen["swallowed"] = int(bool(left) and seen["ending"] != "CancelledError")
        for name, queue in queues.items():
            seen[name] = tuple(plain(queue.get_nowait()) for _ in range(queue.qsize()))
        return seen[asked]

    def expect(what: str, asked: str, value: Any) -> None:
        log.every_schedule(what, partial(main, asked), value, tag=asked)

    if case == LEAVES:
        expect(say("the number of cancellations that are lost"), "swallowed", 0)
    else:
        ending = "ConnectionError" if case == JAMS else "printer and cutter"
        expect(say("what the caller gets"), "ending", ending)
    expect(say("the number of things that are put back too early"), "early", 0)
    expect(say("the content of `printers` at the end"), "printer", ("printer",))
    expect(say("the content of `cutters` at the end"), "cutter", ("cutter",))
    expect(say("the number of cutters that are taken before a printer"), "order", 0)


def diagnose(miss: Miss) -> str | None:
    if told := asyncio_slip(miss):
        return told
    if miss.kind != "differs" or miss.expected_tag not in ("printer", "cutter"):
        return None
    if miss.actual:
        return say("Put back only what you took, once, and into its own queue.")
    put = f"{miss.expected_tag}s.put_nowait(_)"
    if miss.source.has(put, ast.ExceptHandler) and not clues.in_finally(miss, put):
        return say(
            "An `except` runs only for the errors that it names. A `finally` runs "
            "however its `try` ends, even by a `return` or a cancellation."
        )
    guarded = miss.source.has("cutters.get()", ast.Try | ast.With | ast.AsyncWith)
    if miss.case == LEAVES and miss.source.has("cutters.get()") and not guarded:
        return say("The wait for a cutter can be cancelled too, and it is in no `try`.")
    return None


PRINT_POSTER = Exercise(
    "print_poster",
    code=CODE,
    stub=STUB,
    given={"asyncio": asyncio},
    cases={
        "a poster that is printed": PLAIN,
        "a poster whose `work` raises `ConnectionError`": JAMS,
        "a customer who may leave, while the printer and the cutter are in use": LEAVES,
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "There are three pauses. At each one, what has the job taken so far?",
        "Each thing needs a `try` of its own, which starts straight after its `get`. "
        "One `try` can be inside another.",
    ],
    why="""
    While the job waits for a cutter, it has the printer already. So that wait is inside
    the printer's `try`, and outside the cutter's.
    """,
)
