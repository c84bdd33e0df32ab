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


@wrong("borrowed", "did not go back")
class OnlyOnSuccess(Borrowed):
    async def __aexit__(self, kind, error, traceback):
        if error is None:
            await self.pool.put(self.connection)


@wrong("borrowed", "no `await`")
class ForgetsAwait(Borrowed):
    async def __aexit__(self, *error):
        self.pool.put(self.connection)


@wrong("borrowed", "queue was empty")
class DoesNotWait(Borrowed):
    async def __aenter__(self):
        self.connection = self.pool.get_nowait()
        return self.connection


@wrong("borrowed", "in its own `self`")
class KeepsThemOnTheClass(Borrowed):
    held = []

    async def __aenter__(self):
        self.held.append(await self.pool.get())
        return self.held[-1]

    async def __aexit__(self, *error):
        await self.pool.put(self.held.pop(0))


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


@wrong("find_file", "Which do you close")
async def closes_another(open_lines, names, wanted):
    for name in names:
        async with aclosing(open_lines(name)):
            async for line in open_lines(name):
                if line == wanted:
                    return name


@wrong("find_file", None)
async def reads_it_all(open_lines, names, wanted):
    for name in names:
        if wanted in [line async for line in open_lines(name)]:
            return name


@wrong("find_file", "The form is")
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


@wrong("listing", "`raise StopAsyncIteration`")
class NeverStops(Listing):
    async def __anext__(self):
        try:
            return await super().__anext__()
        except StopAsyncIteration:
            return None


@wrong("listing", None)
class GivesPages(Listing):
    async def __anext__(self):
        return await self.fetch_page(0)


@wrong("listing", "each once")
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


@wrong("listing", "before it was needed")
async def fetches_ahead(fetch_page):
    number, coming = 0, asyncio.create_task(fetch_page(0))
    while names := await coming:
        number += 1
        coming = asyncio.create_task(fetch_page(number))
        for name in names:
            yield name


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
    (None, "await queue.join()", "await asyncio.sleep(0)"),
    ("no `await`", "await queue.put(start)", "queue.put(start)"),
    ("took too long", "while True", "while not queue.empty()"),
    (None, "range(limit)", "range(limit + 1)"),
    ("took too long", "range(limit)", "range(1)"),
    (None, "group.create_task", "asyncio.create_task"),
    ("marked as seen", "{start}", "set(start)"),
    (None, "await queue.put(start)", "pass"),
    (
        None,
        "        workers =",
        "        await queue.join()\n        workers =",
    ),
    ("no `await`", "await queue.get()", "queue.get()"),
    (
        "more often than `get`",
        "queue.task_done()",
        "queue.task_done(); queue.task_done()",
    ),
    ("queue was empty", "await queue.get()", "queue.get_nowait()"),
    (None, "return pages", "return seen"),
    (None, "link not in seen", "link in seen"),
    (None, "task.cancel()", "group.cancel()"),
    ("poll", "await queue.join()", "while not pages: await asyncio.sleep(0)"),
]:
    slip("crawl_with_workers", old, new, phrase)

FETCH = "pages[url] = await fetch(url)"
GROUP = ["async with asyncio.TaskGroup() as group", "try", "group.", "asyncio."]
GROUP += ["        for task in", "    finally:\n        for task in"]
CAUGHT = "try: " + FETCH + "\n            except ConnectionError"
LATER = CAUGHT + " as error: pages[url] = []; errors.append(error)"
for *changes, phrase in [
    (
        *GROUP,
        "    return",
        "    await asyncio.wait(workers)\n    return",
        "one `TaskGroup`",
    ),
    (FETCH, CAUGHT + ": pages[url] = []", "also catches `ConnectionError`"),
    (
        *("pages, seen = {},", "errors, pages, seen = [], {},", FETCH, LATER),
        *("    return", "    if errors: raise errors[0]\n    return"),
        None,
    ),
]:
    slip("crawl_with_workers", *changes, phrase)

GET, PUT = "await self.pool.get()", "await self.pool.put(self.connection)"
for *changes, phrase in [
    ("async def __aexit__", "def __aexit__", PUT, "pass", "with `async def`"),
    ("return self.connection", f"return {GET}", "only once, on the pool"),
    (GET, f"None if self.pool.empty() else {GET}", None),
    (GET, "self.pool.pop()", None),
    ("return self.c", f"{PUT}\n        return self.c", "connections left"),
    (PUT, f"{PUT}\n        raise error", None),
    ("put(self.connection)", "put(self)", None),
    (
        "self.connection =",
        "while self.pool.empty(): pass\n        self.connection =",
        "poll",
    ),
]:
    slip("borrowed", *changes, phrase)

for *changes, phrase in [
    ("async with", "with", "needs `async with`"),
    ("async for", "for", "needs `async for`"),
    ("import aclosing", "import closing", "async with a", "with ", None),
    ("(open_lines(name))", "(open_lines)", "The form is"),
    ("return name", "return line", None),
]:
    slip("find_file", *changes, phrase)


@wrong("find_file", "does not close its generator")
async def closes_after_the_loop(open_lines, names, wanted):
    for name in names:
        lines = open_lines(name)
        async for line in lines:
            if line == wanted:
                return name
        await lines.aclose()


for *changes, phrase in [
    ("return self.names", "yield self.names", "an async generator"),
    ("return self\n", "return self.names\n", None),
    (
        "async def",
        "def",
        "await ",
        "",
        "list(",
        "(",
        "self.names.pop(0)",
        "None",
        "write it with `async def`",
    ),
    ("number = 0", "number = 1", "each once"),
    ("raise StopAsyncIteration", "pass", "No name is at that place"),
    ("raise Stop", "return Stop", "`raise StopAsyncIteration`"),
    ("if not self.names", "while not self.names", "`raise StopAsyncIteration`"),
    ("pop(0)", "pop()", "takes the last name"),
    (".pop(0)", "[0]", None),
    ("if not self.names", "if self.number == 0", None),
]:
    slip("listing", *changes, phrase)


slip("find_file", "line == wanted", "wanted in line", None)
slip("find_file", "line == wanted", "line is wanted", None)
slip("find_file", "in names", "in sorted(names)", None)
slip("find_file", "== wanted", "== 'x'", None)
slip("crawl_with_workers", "put(start)", "put('/')", "there was an error")
slip("crawl_with_workers", "Queue()", "Queue(100)", "must have no limit")


@wrong("crawl_with_workers", None)
async def a_task_for_each_page(fetch, start, limit):
    pages, waiting, running = {start: None}, [start], {}
    try:
        while waiting or running:
            while waiting and len(running) < limit:
                url = waiting.pop()
                running[asyncio.create_task(fetch(url))] = url
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                pages[running.pop(task)] = links = task.result()
                waiting += (new := {link: None for link in links if link not in pages})
                pages |= new
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    return pages


slip(
    "borrowed",
    "put(self.connection)",
    "put(self.connection)\n        if kind:\n            raise kind",
    None,
)
