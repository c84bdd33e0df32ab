"""A blocking call that has a task of its own, and still stalls the loop."""

import ast
import asyncio
import sys
import threading
import time
from typing import Any

from coro.aio.private import outside_the_running_loop
from coro.aio.running.browser import BrowserLoop
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.on_asyncio import asyncio_slip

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

PATIENCE = 1.5  # seconds for the loop to answer a thread; a free loop needs far less


class PretendThreads(BrowserLoop):
    """A browser has no threads. This loop makes the call at once, and answers later."""

    in_a_thread = False
    unanswered = 0

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> Any:  # type: ignore[override]
        future = self.create_future()

        def answer(settle: Any, value: object) -> None:
            self.unanswered -= 1
            if not future.done():
                settle(value)

        self.in_a_thread = True
        try:
            with outside_the_running_loop():
                self.call_later(0.01, answer, future.set_result, func(*args))
        except Exception as error:
            self.call_later(0.01, answer, future.set_exception, error)
        finally:
            self.in_a_thread = False
        self.unanswered += 1
        return future


def is_free(loop: asyncio.AbstractEventLoop, its_thread: threading.Thread) -> bool:
    """Whether the loop can go on while the caller is busy."""
    if isinstance(loop, PretendThreads):
        return loop.in_a_thread
    if threading.current_thread() is its_thread:
        return False
    time.sleep(0.01)
    answered = threading.Event()
    loop.call_soon_threadsafe(answered.set)
    return answered.wait(PATIENCE)


NEW_LOOP = PretendThreads if sys.platform == "emscripten" else None


def probe(answer: Any, sizes: dict[str, int], log: Log) -> None:
    written, stalled, early, disk = [], [], [], threading.Lock()

    async def main() -> Any:
        loop, thread = asyncio.get_running_loop(), threading.current_thread()

        def write(name: str) -> int:
            if name not in [*sizes]:
                raise TypeError(f"write takes one of the names, but got {name!r}.")
            if disk.locked() or (isinstance(loop, PretendThreads) and loop.unanswered):
                early.append(name)
            with disk:
                written.append(name)
                if not is_free(loop, thread):
                    stalled.append(name)
            return sizes[name]

        return await answer(write, list(sizes))

    try:
        with asyncio.Runner(loop_factory=NEW_LOOP) as runner:
            total = runner.run(main())
    finally:
        # A stall is the news, even if an error follows from it.
        log.value(
            say("the list of writes that stalled the loop"), stalled, tag="stalled"
        )
    log.value(say("the result"), total)
    log.value(say("the list of writes that began too soon"), early, tag="early")
    log.value(say("the list of files written"), written)


THREADS = ("to_thread", "run_in_executor", "Thread", "ThreadPoolExecutor")


def diagnose(miss: Miss) -> str | None:
    tag = miss.expected_tag if miss.kind == "differs" else None
    if tag == "stalled":
        if miss.source.mentions("to_thread") and miss.source.has("write(_)"):
            return say(
                "`write` still runs in the loop's own thread. Does `to_thread` get "
                "`write` itself, or do you call it first?"
            )
        if not miss.source.mentions(*THREADS):
            return say(
                "All tasks share one thread, so a blocking call in any of them stalls "
                "the rest. The call needs another thread, and your task must await it."
            )
        if wait := clues.first(miss, "_.join()", "_.submit(...).result()"):
            return say("{call} is a blocking call too.", call=clues.at(wait))
    for call in miss.source.find("_.to_thread(...)"):
        for function in miss.source.find(ast.AsyncFunctionDef):
            if miss.source.has(function.name, call):
                return say(
                    "`to_thread` needs a plain function, such as `write`. `{name}` is "
                    "an `async def`, so the thread only makes a coroutine.",
                    name=function.name,
                )
    if told := asyncio_slip(miss):
        return told
    if tag == "early":
        return say(
            "The files must be written one after another. Do you await each write "
            "before you start the next?"
        )
    return None


BACK_UP = Exercise(
    "back_up",
    code=CODE,
    stub=STUB,
    given={"asyncio": asyncio},
    cases={
        "one file, `a`": {"a": 30},
        "no files": {},
        "the files `c`, `a` and `b`": {"c": 5, "a": 30, "b": 200},
        # A set of so many names is never in this order by chance.
        "the twelve files `l` down to `a`": dict.fromkeys("lkjihgfedcba", 1),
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
