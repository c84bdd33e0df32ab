"""A blocking call that has a task of its own, and still stalls the loop."""

import asyncio
import threading
import time
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.on_asyncio import asyncio_slip
from coro.course.lessons.slips import names_in

STUB = """
async def back_up(write, names):
    async def in_background(name):
        return write(name)

    total = 0
    for name in names:
        total += await asyncio.create_task(in_background(name))
    return total
"""

CODE = """
import asyncio


async def back_up(write, names):
    total = 0
    for name in names:
        total += await asyncio.to_thread(write, name)
    return total
"""

STALLED = "the list of writes that stalled the loop"
OVERLAP = "the list of files that were begun before the last one was finished"
PATIENCE = 1.5  # seconds for the loop to answer a thread; a free loop needs far less


def probe(answer: Any, sizes: dict[str, int], log: Log) -> None:
    written: list[str] = []
    stalled: list[str] = []
    early: list[str] = []
    disk, loops_thread = threading.Lock(), threading.current_thread()

    async def main() -> Any:
        loop = asyncio.get_running_loop()

        def write(name: str) -> int:
            if disk.locked():
                early.append(name)
            with disk:
                written.append(name)
                if threading.current_thread() is loops_thread:
                    stalled.append(name)
                else:
                    time.sleep(0.01)
                    answered = threading.Event()
                    loop.call_soon_threadsafe(answered.set)
                    if not answered.wait(PATIENCE):
                        stalled.append(name)
            return sizes[name]

        return await answer(write, list(sizes))

    try:
        total = asyncio.run(main())
    finally:
        # A stall is the news, even if an error follows from it.
        log.value(STALLED, stalled, tag="stalled")
    log.value("the result", total)
    log.value(OVERLAP, early, tag="overlap")
    log.value("the list of files written", written)


def diagnose(miss: Miss) -> str | None:
    if miss.expected_tag == "stalled" and miss.kind == "differs":
        if "to_thread" in names_in(miss.answer):
            return (
                "`write` still runs in the loop's own thread. Does `to_thread` get "
                "`write` itself, or do you call it first?"
            )
        return (
            "All tasks share one thread, so a blocking call in any of them stalls "
            "the rest. The call needs another thread, and your task must await it."
        )
    if miss.expected_tag == "overlap":
        return "The files must be written one after another. Await each write in turn."
    if isinstance(miss.error, TypeError) and "'name'" in str(miss.error):
        return "The function needs its argument: `to_thread(function, argument)`."
    if isinstance(miss.error, TypeError) and "'coroutine'" in str(miss.error):
        return (
            "You got a coroutine in place of a size. Is an `await` missing, or did "
            "`to_thread` get an `async def` function? It needs a plain one."
        )
    return asyncio_slip(miss)


BACK_UP = Exercise(
    "back_up",
    code=CODE,
    stub=STUB,
    given={"asyncio": asyncio},
    cases={
        "one file, `a`": {"a": 30},
        "no files": {},
        "the files `c`, `a` and `b`": {"c": 5, "a": 30, "b": 200},
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "A task gives up its turn only at an `await` that has to wait. Is there one "
        "inside `write`?",
        "`asyncio.to_thread` takes a plain function, and then its arguments. You do "
        "not need `in_background`.",
    ],
    why="""
    A new task runs in the same thread as all the others, so a blocking call in it
    stalls them just the same. `to_thread` makes the call in another thread. The task
    that awaits it is blocked, and the loop is free. The `await` is inside the `for`
    loop, so the files are written one after another.
    """,
)
