"""An async iterator that fetches a page only when it needs one."""

import asyncio
import inspect
from functools import partial
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import on_asyncio

CODE = """
class Listing:
    def __init__(self, fetch_page):
        self.fetch_page = fetch_page
        self.number = 0
        self.names = []

    def __aiter__(self):
        return self

    async def __anext__(self):
        if not self.names:
            self.names = list(await self.fetch_page(self.number))
            self.number += 1
        if not self.names:
            raise StopAsyncIteration
        return self.names.pop(0)
"""

FETCHED = "the list of pages fetched by then"
ENDED = "the loop ended"


async def two_at_once(answer: Any, log: Log) -> None:
    async def fetch_page(letter: str, number: int) -> list[str]:
        return [f"{letter}{number}"] * 2 if number < 2 else []

    names = []
    async for name in answer(partial(fetch_page, "a")):
        names.append(name)
        async for _ in answer(partial(fetch_page, "b")):
            break
        if len(names) > 4:
            break
    log.value("the list of the outer loop's names", names)


def probe(answer: Any, pages: list[list[str]] | None, log: Log) -> None:
    if pages is None:
        on_asyncio.run(lambda: two_at_once(answer, log)).outcome()
        return
    fetched: list[int] = []

    async def fetch_page(number: int) -> list[str]:
        fetched.append(number)
        await asyncio.sleep(1)
        return list(pages[number]) if number < len(pages) else []

    async def loop() -> None:
        left = sum(map(len, pages))
        async for name in answer(fetch_page):
            log.value(FETCHED, fetched, tag="fetched")
            log.value("the next name", name)
            left -= 1
            if left < 0:
                return
        log.value(FETCHED, fetched, tag="fetched")
        log.event(ENDED, tag="ended")

    on_asyncio.run(loop).outcome()


def diagnose(miss: Miss) -> str | None:
    if inspect.iscoroutinefunction(getattr(miss.answer, "__aiter__", None)):
        return "`__aiter__` is not awaited. Write it with a plain `def`."
    step = getattr(miss.answer, "__anext__", None)
    if inspect.isasyncgenfunction(step):
        return (
            "`__anext__` is called once for each name. Use `return`, and not `yield`."
        )
    if isinstance(getattr(miss.error, "__cause__", None), StopIteration):
        return "An async iterator ends with `StopAsyncIteration`, not `StopIteration`."
    if isinstance(miss.error, TypeError) and "from __aiter__" in str(miss.error):
        return "`__aiter__` must return an object that has `__anext__`, such as `self`."
    if slip := on_asyncio.asyncio_slip(miss):
        return slip
    if miss.kind != "differs":
        return None
    if miss.case is None:
        return "Does each `Listing` keep its own names and its own number, on `self`?"
    if miss.expected_tag == "fetched":
        if len(set(miss.actual)) < len(miss.actual):
            return (
                "The same page was fetched twice. Which number does each call of "
                "`fetch_page` get, and when does that number change?"
            )
        if miss.actual[:1] == [1]:
            return "The first page has the number 0."
        if len(miss.actual) > len(miss.expected):
            return (
                "A page was fetched before it was needed. Fetch one only when no "
                "name of the last page is left."
            )
        return "A page that was needed by now was not fetched. When do you fetch one?"
    if miss.expected_tag == "ended":
        return "After the last name, `__anext__` must raise `StopAsyncIteration`."
    if isinstance(miss.actual, list):
        return "That is a whole page. Give its names one at a time."
    if any(miss.expected == page[0] and miss.actual == page[-1] for page in miss.case):
        return "That is the last name of the page. Begin with the first."
    return None


LISTING = Exercise(
    "listing",
    code=CODE,
    cases={
        "one page, `['a']`": [["a"]],
        "the pages `['a', 'b']` and `['c']`": [["a", "b"], ["c"]],
        "the first page is empty": [],
        "the pages `['z']`, `['y', 'x', 'y']` and `['w']`": [
            ["z"],
            ["y", "x", "y"],
            ["w"],
        ],
        "a loop over one `Listing`, with a loop over another inside it": None,
    },
    probe=probe,
    describe=on_asyncio.describe,
    diagnose=diagnose,
    hints=[
        "Between two calls of `__anext__` you must remember two things: the number "
        "of the next page, and the names that you have not given yet.",
        "If no names are left, fetch a page. If there are still none, raise "
        "`StopAsyncIteration`. Otherwise return the first with `pop(0)`.",
    ],
    why="""
    `__anext__` starts from the top for each name, so the position is kept in `self`.
    Most calls find a name waiting, and return without a pause. Only a call that finds
    none awaits the server. A loop that stops early never fetches the later pages.
    """,
)
