import asyncio
from contextlib import aclosing, asynccontextmanager

from answers import right, slip, wrong
from coro.course import lookup

Borrowed, Listing = lookup("borrowed").solution(), lookup("listing").solution()


@right("borrowed")
@asynccontextmanager
async def from_a_generator(pool):
    connection = await pool.get()
    try:
        yield connection
    finally:
        pool.put_nowait(connection)


@wrong("borrowed", "`as` gets what")
class ReturnsItself(Borrowed):
    async def __aenter__(self):
        await super().__aenter__()
        return self


@wrong("borrowed", "returned a true value")
class Swallows(Borrowed):
    async def __aexit__(self, *error):
        await super().__aexit__(*error)
        return True


@wrong("borrowed", "after an exception too")
class OnlyOnSuccess(Borrowed):
    async def __aexit__(self, kind, error, traceback):
        if error is None:
            await self.pool.put(self.connection)


@wrong("borrowed", "no `await`")
class ForgetsAwait(Borrowed):
    async def __aexit__(self, *error):
        self.pool.put(self.connection)


@wrong("borrowed", "pool was empty")
class DoesNotWait(Borrowed):
    async def __aenter__(self):
        self.connection = self.pool.get_nowait()
        return self.connection


@right("find_file")
async def with_finally(open_lines, names, wanted):
    for name in names:
        lines = open_lines(name)
        try:
            async for line in lines:
                if line == wanted:
                    return name
        finally:
            await lines.aclose()


@wrong("find_file", "does not close its generator")
async def breaks(open_lines, names, wanted):
    for name in names:
        async for line in open_lines(name):
            if line == wanted:
                break
        else:
            continue
        return name


@wrong("find_file", "Which one do you close")
async def closes_another(open_lines, names, wanted):
    for name in names:
        async with aclosing(open_lines(name)):
            async for line in open_lines(name):
                if line == wanted:
                    return name


@wrong("find_file", "You read on")
async def reads_it_all(open_lines, names, wanted):
    for name in names:
        if wanted in [line async for line in open_lines(name)]:
            return name


@wrong("find_file", "not a context manager")
async def no_aclosing(open_lines, names, wanted):
    async with open_lines(names[0]):
        pass


@wrong("find_file", "does not close its generator")
async def waits_a_while(open_lines, names, wanted):
    name = await breaks(open_lines, names, wanted)
    await asyncio.sleep(5)
    return name


@right("listing")
async def as_a_generator(fetch_page):
    number = 0
    while names := await fetch_page(number):
        for name in names:
            yield name
        number += 1


@wrong("listing", "plain `def`")
class AsyncAiter(Listing):
    async def __aiter__(self):
        return self


@wrong("listing", "not `StopIteration`")
class OldStop(Listing):
    async def __anext__(self):
        try:
            return await super().__anext__()
        except StopAsyncIteration:
            raise StopIteration from None


@wrong("listing", "must raise `StopAsyncIteration`")
class NeverStops(Listing):
    async def __anext__(self):
        try:
            return await super().__anext__()
        except StopAsyncIteration:
            return None


@wrong("listing", "whole page")
class GivesPages(Listing):
    async def __anext__(self):
        return await self.fetch_page(0)


@wrong("listing", "fetched twice")
class NeverCounts(Listing):
    async def __anext__(self):
        self.number = 0
        return await super().__anext__()


@wrong("listing", "before it was needed")
class FetchesEachTime(Listing):
    async def __anext__(self):
        self.names += await self.fetch_page(self.number)
        self.number += 1
        if not self.names:
            raise StopAsyncIteration
        return self.names.pop(0)


@right("crawl_with_workers")
async def with_end_marks(fetch, start, limit):
    pages, queue = {start: None}, asyncio.Queue()
    queue.put_nowait(start)

    async def work():
        while url := await queue.get():
            pages[url] = await fetch(url)
            for link in set(pages[url]) - set(pages):
                pages[link] = None
                queue.put_nowait(link)
            if None not in pages.values():
                for _ in range(limit):
                    queue.put_nowait(None)

    async with asyncio.TaskGroup() as group:
        for _ in range(limit):
            group.create_task(work())
    return pages


for phrase, old, new in [
    ("must have no limit", "asyncio.Queue()", "asyncio.Queue(limit)"),
    ("never marked as done", "queue.task_done()", "pass"),
    ("What ends them", "task.cancel()", "pass"),
    ("marked as seen", "{}, {start}", "{}, set()"),
    ("Pages are missing", "await queue.join()", "await asyncio.sleep(0)"),
    ("no `await`", "await queue.put(start)", "queue.put(start)"),
    ("finds the queue empty", "while True", "while not queue.empty()"),
    ("Start `limit` workers once", "range(limit)", "range(limit + 1)"),
    ("Do all the workers run", "range(limit)", "range(1)"),
    ("also awaited", "group.create_task", "asyncio.create_task"),
    ("poll", "await queue.join()", "while not pages: await asyncio.sleep(0)"),
]:
    slip("crawl_with_workers", old, new, phrase)
