"""Small asyncio programs with a race, and with it mended."""

import asyncio
from contextlib import nullcontext


def search_box(old=0.1, new=0.2, mended=False):
    async def main():
        page = {}
        lock = asyncio.Lock() if mended else nullcontext()

        async def search(query, delay):
            async with lock:
                await asyncio.sleep(delay)
                page["shown"] = query

        await asyncio.gather(search("old", old), search("new", new))
        return page["shown"]

    return main


def cache(pause=5, download=1, mended=False):
    async def main():
        pages, downloads = {}, []
        lock = asyncio.Lock() if mended else nullcontext()

        async def get(delay):
            await asyncio.sleep(delay)
            async with lock:
                if "home" not in pages:
                    await asyncio.sleep(download)
                    pages["home"] = downloads.append("home")

        await asyncio.gather(get(0), get(pause))
        return len(downloads)

    return main


async def two_locks():
    fork, knife = asyncio.Lock(), asyncio.Lock()

    async def eat(delay, first, second):
        await asyncio.sleep(delay)
        async with first:
            await asyncio.sleep(1)
            async with second:
                pass

    await asyncio.gather(eat(0, fork, knife), eat(5, knife, fork))
    return "fed"


async def hurried():
    try:
        async with asyncio.timeout(5):
            await asyncio.sleep(1)
    except TimeoutError:
        return "late"
    return "in time"
