"""A context manager that lends out what a queue holds."""

import asyncio
import inspect
from typing import Any, NamedTuple

from coro import Deadlock
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import on_asyncio
from coro.course.simulation import now

CODE = """
class Borrowed:
    def __init__(self, pool):
        self.pool = pool

    async def __aenter__(self):
        self.connection = await self.pool.get()
        return self.connection

    async def __aexit__(self, kind, error, traceback):
        await self.pool.put(self.connection)
"""

GIVEN = "the value after `as`"
POOL = "what the pool holds at the end"
ENTERED = "the list of times at which the blocks begin"


class Case(NamedTuple):
    connections: list[str]
    users: int = 1
    fails: bool = False
    cancel_at: float | None = None


def probe(answer: Any, case: Case, log: Log) -> None:
    pool: asyncio.Queue[Any] = asyncio.Queue()
    for connection in case.connections:
        pool.put_nowait(connection)
    entered: list[float] = []

    async def use() -> None:
        free, borrowed = pool.qsize(), answer(pool)
        log.require(pool.qsize() == free, "A connection was taken before entering.")
        async with borrowed as connection:
            log.value(GIVEN, connection, tag="given")
            log.value("the number of connections left in the pool", pool.qsize())
            entered.append(now())
            await asyncio.sleep(2)
            if case.fails:
                raise ConnectionError

    async def share() -> None:
        await asyncio.gather(*[use() for _ in range(case.users)])

    ending = on_asyncio.run(use if case.users == 1 else share, case.cancel_at)
    log.call("the `async with`", ending.outcome, catch=on_asyncio.PLANNED)
    log.value(
        POOL,
        sorted((pool.get_nowait() for _ in range(pool.qsize())), key=str),
        tag="pool",
    )
    log.value(ENTERED, entered)


def diagnose(miss: Miss) -> str | None:
    for name in "__aenter__", "__aexit__":
        if not inspect.iscoroutinefunction(getattr(miss.answer, name, None)):
            return f"`async with` awaits `{name}`, so it needs an `async def {name}`."
    if slip := on_asyncio.asyncio_slip(miss):
        return slip
    if isinstance(miss.error, asyncio.QueueEmpty):
        return "The pool was empty. `await pool.get()` waits for a connection."
    if isinstance(miss.error, Deadlock):
        return "A task waits for ever. Is every connection put back, and taken once?"
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "given" and not isinstance(miss.actual, str):
        return "`as` gets what `__aenter__` returns. That should be the connection."
    if miss.how == "gives":
        return (
            "The exception was stopped, because `__aexit__` returned a true value. "
            "Let it return nothing."
        )
    if miss.expected_tag == "pool" and len(miss.actual) < len(miss.expected):
        if miss.case.fails or miss.case.cancel_at:
            return "The connection must go back after an exception too."
        return "The connection did not go back. That is the job of `__aexit__`."
    if miss.expected_tag == "pool" and len(miss.actual) == len(miss.expected):
        return "Put back the very connection that this object took. Keep it in `self`."
    return None


BORROWED = Exercise(
    "borrowed",
    code=CODE,
    cases={
        "a pool that holds `'a'`, and one block": Case(["a"]),
        "the block raises `ConnectionError`": Case(["a"], fails=True),
        "the task is cancelled inside the block": Case(["a"], cancel_at=1),
        "two tasks share one connection": Case(["a"], users=2),
        "two tasks share two connections": Case(["a", "b"], users=2),
        "five tasks share two connections": Case(["a", "b"], users=5),
    },
    probe=probe,
    describe=on_asyncio.describe,
    diagnose=diagnose,
    hints=[
        "`await pool.get()` takes an item from a queue, and `await pool.put(item)` "
        "adds one. `__init__` cannot await, so it only keeps the pool.",
        "`__aenter__` keeps the connection in `self`, and also returns it. "
        "`__aexit__` puts it back, and returns nothing.",
    ],
    why="""
    `get` waits while the pool is empty, so the pool also limits how many tasks are
    inside the block, as a semaphore does. Python calls `__aexit__` however the block
    ends, so you need no `finally`. It returns `None`, and so an exception goes on.
    """,
)
