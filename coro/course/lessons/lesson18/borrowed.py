"""A context manager that lends out what a queue holds."""

import ast
import asyncio
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss, say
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


class Case(NamedTuple):
    connections: list[str]
    users: int = 1
    fails: bool = False
    cancel_at: float | None = None
    nested: bool = False


def probe(answer: Any, case: Case, log: Log) -> None:
    pool: asyncio.Queue[Any] = asyncio.Queue()
    for connection in case.connections:
        pool.put_nowait(connection)
    entered: list[float] = []

    async def use() -> None:
        free, borrowed = pool.qsize(), answer(pool)
        log.require(
            pool.qsize() == free,
            say("A connection was taken before entering the block."),
        )
        async with borrowed as connection:
            log.value(say("the value after `as`"), connection, tag="given")
            log.value(say("the number of connections left"), pool.qsize())
            entered.append(now())
            await asyncio.sleep(2)
            if case.nested:
                other: asyncio.Queue[str] = asyncio.Queue()
                other.put_nowait("z")
                async with answer(other):
                    pass
            if case.fails:
                raise ConnectionError("the server has gone")

    async def share() -> None:
        await asyncio.gather(*[use() for _ in range(case.users)])

    ending = on_asyncio.run(use if case.users == 1 else share, case.cancel_at)
    ending.log_outcome(log, say("the `async with`"))
    if case.fails:
        log.value(say("the text of the exception"), str(ending.error))
    log.value(
        say("the list of connections in the pool at the end"),
        sorted((pool.get_nowait() for _ in range(pool.qsize())), key=str),
        tag="pool",
    )
    log.value(say("the list of times at which the blocks begin"), entered)


def diagnose(miss: Miss) -> str | None:
    for name in ("__aenter__", "__aexit__"):
        if isinstance(miss.source.function(name), ast.FunctionDef) and miss.error:
            return on_asyncio.not_awaitable(getattr(miss.answer, name), name)
    if told := on_asyncio.asyncio_slip(miss) or on_asyncio.never_blocks(miss):
        return told
    case = miss.case
    tag = miss.expected_tag if miss.kind == "differs" else None
    if miss.expected_tag == "hangs":
        return say(
            "A task waits for ever. Do you call `get` only once, on the pool that you "
            "were given, and does that connection always go back?"
        )
    if tag in ("given", "pool") and (len(case.connections) > 1 or case.nested):
        return say(
            "Two blocks are open at once here. Does each keep its pool and its "
            "connection in its own `self`? A global or the class is shared by all."
        )
    if tag == "given" and case.users == 1:
        return say("`as` gets what `__aenter__` returns. That is the connection.")
    if miss.how == "gives":
        return say(
            "The exception was stopped, because `__aexit__` returned a true value. "
            "Let it return nothing."
        )
    if tag == "pool" and len(miss.actual) < len(miss.expected):
        return say(
            "The connection did not go back. Does `__aexit__` reach its `put` however "
            "the block ends, with an exception and without one?"
        )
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
        "inside the block, another borrows `'z'` from a second pool": Case(
            ["a"], nested=True
        ),
    },
    probe=probe,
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
