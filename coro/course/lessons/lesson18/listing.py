"""An async iterator that fetches a page only when it needs one."""

import asyncio
import inspect
from functools import partial
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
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
    log.value(say("the list of the outer loop's names"), names)


def probe(answer: Any, pages: list[list[str]] | None, log: Log) -> None:
    if pages is None:
        return on_asyncio.run(lambda: two_at_once(answer, log)).log_outcome(log)
    fetched: list[int] = []

    async def fetch_page(number: int) -> list[str]:
        fetched.append(number)
        await asyncio.sleep(1)
        return list(pages[number]) if number < len(pages) else []

    async def loop() -> None:
        left = sum(map(len, pages))
        async for name in answer(fetch_page):
            # A task that fetches ahead gets the time to start.
            await asyncio.sleep(1)
            log.value(say("the list of pages fetched by then"), fetched, tag="fetched")
            log.value(say("the next name"), name, tag="name")
            left -= 1
            if left < 0:
                return
        log.value(say("the list of pages fetched by then"), fetched, tag="fetched")
        log.event(say("the loop ended"), tag="ended")

    on_asyncio.run(loop).log_outcome(log)


def diagnose(miss: Miss) -> str | None:
    error = miss.error
    if inspect.iscoroutinefunction(getattr(miss.answer, "__aiter__", None)):
        return say("`__aiter__` is not awaited. Write it with a plain `def`.")
    if isinstance(getattr(error, "__cause__", None), StopIteration):
        return say("It must end with `StopAsyncIteration`, not `StopIteration`.")
    if "from __anext__" in str(error):
        return on_asyncio.not_awaitable(miss.answer.__anext__, "__anext__")
    if inspect.isclass(miss.answer) and (told := on_asyncio.asyncio_slip(miss)):
        return told
    if miss.kind == "raised" and isinstance(error, IndexError):
        return say(
            "No name is at that place in the list. When a page is used up, do you "
            "fetch the next and begin at its start? When that is empty, do you stop?"
        )
    if miss.expected_tag == "endless" or (miss.expected_tag == "ended" and miss.how):
        return say("At the empty page, `__anext__` must `raise StopAsyncIteration`.")
    if miss.kind != "differs" or miss.case is None:
        return None
    if miss.expected_tag == "fetched":
        if miss.actual != [*range(len(miss.actual))]:
            return say(
                "The pages must be fetched as 0, 1, 2 and so on, each once. What is "
                "your first number, and does it go up by one after each fetch?"
            )
        if len(miss.actual) > len(miss.expected):
            return say(
                "A page was fetched before it was needed. Fetch one only when you have "
                "given every name of the last page, and none after the empty page."
            )
    if miss.expected_tag == "name" and miss.source.has("_.pop()"):
        if miss.actual == miss.case[0][-1]:
            return say("`pop()` takes the last name of a list, and `pop(0)` the first.")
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
