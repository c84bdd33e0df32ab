import asyncio
from contextlib import suppress

import coro
from answers import right, slip, wrong
from coro.course import lookup
from coro.course.website import NotFound

PASSING = (TimeoutError, ConnectionError)


@right("crawl_in_turn")
async def recursive(fetch, start):
    pages = {}

    async def visit(url):
        pages[url] = await fetch(url)
        for link in pages[url]:
            if link not in pages:
                await visit(link)

    await visit(start)
    return pages


@wrong("crawl_in_turn", "Links can lead back")
async def no_memory(fetch, start):
    pages, urls = {}, [start]
    for url in urls:
        pages[url] = await fetch(url)
        urls += pages[url]
    return pages


@wrong("crawl_in_turn", "on your list twice")
async def tests_too_early(fetch, start):
    pages, urls = {}, [start]
    for url in urls:
        pages[url] = await fetch(url)
        urls += [link for link in pages[url] if link not in pages]
    return pages


@wrong("crawl_in_turn", None)
async def one_level(fetch, start):
    links = await fetch(start)
    return {start: links} | {link: await fetch(link) for link in links}


@wrong("crawl_in_turn", "`await`")
async def no_await(fetch, start):
    pages = {start: fetch(start)}
    return pages | {link: fetch(link) for link in pages[start]}


@right("crawl_together")
async def pool_of_workers(fetch, start, limit, room=10_000):
    pages, seen, urls = {}, {start}, coro.Channel(room)

    async def worker():
        with suppress(coro.ChannelClosed):
            while True:
                url = await urls.get()
                links = await fetch(url)
                for link in links:
                    if link not in seen:
                        seen.add(link)
                        await urls.put(link)
                pages[url] = links
                if len(pages) == len(seen):
                    urls.close()

    await urls.put(start)
    await coro.gather(*[worker() for _ in range(limit)])
    return pages


@wrong("crawl_together", "right after its `fetch`")
async def holds_its_place_too_long(fetch, start, limit):
    pages, places = {}, coro.Channel(limit)

    async def visit(url):
        await places.put(url)
        pages[url] = await fetch(url)
        await coro.gather(*map(visit, pages[url]))
        await places.get()

    await visit(start)
    return pages


@wrong("crawl_together", "never `limit` requests")
async def still_in_turn(fetch, start, limit):
    return await recursive(fetch, start)


@wrong("crawl_together", "place taken before each")
async def no_limit(fetch, start, limit):
    return await pool_of_workers(fetch, start, 10)


@wrong("crawl_together", "waiting to be fetched")
async def in_batches(fetch, start, limit):
    pages, urls = {}, [start]
    while batch := [url for url in dict.fromkeys(urls) if url not in pages][:limit]:
        for url, links in zip(
            batch, await coro.gather(*map(fetch, batch)), strict=True
        ):
            pages[url] = links
            urls += links
    return pages


@wrong("crawl_together", "race of lesson 13")
async def marks_after_the_fetch(fetch, start, limit):
    pages, places = {}, coro.Channel(limit)

    async def visit(url):
        if url not in pages:
            await places.put(url)
            pages[url] = await fetch(url)
            await places.get()
            await coro.gather(*map(visit, pages[url]))

    await visit(start)
    return pages


@wrong("crawl_together", "left a task behind")
async def forked(fetch, start, limit):
    return await coro.wait(await coro.fork(pool_of_workers(fetch, start, limit)))


@right("fetch_patiently")
async def last_attempt_apart(fetch, url, seconds, attempts, catch=PASSING, growth=2):
    pause = 1
    for _ in range(attempts - 1):
        with suppress(*catch):
            return await coro.timeout(seconds, fetch(url))
        await coro.sleep(pause)
        pause *= growth
    return await coro.timeout(seconds, fetch(url))


@wrong("fetch_patiently", None)
async def retries_everything(*arguments):
    return await last_attempt_apart(*arguments, catch=[Exception])


@wrong("fetch_patiently", None)
async def retries_a_kill(*arguments):
    return await last_attempt_apart(*arguments, catch=[*PASSING, coro.Cancelled])


@wrong("fetch_patiently", "on simulated time")
async def sleeps_on_asyncio(fetch, url, seconds, attempts):
    for attempt in range(attempts - 1):
        with suppress(*PASSING):
            return await coro.timeout(seconds, fetch(url))
        await asyncio.sleep(2**attempt)
    return await coro.timeout(seconds, fetch(url))


@wrong("fetch_patiently", "the seconds first")
async def awaits_before_the_timeout(fetch, url, seconds, attempts):
    return await coro.timeout(seconds, await fetch(url))


@wrong("fetch_patiently", "1, 2, 4")
async def even_pauses(*arguments):
    return await last_attempt_apart(*arguments, growth=1)


@wrong("fetch_patiently", "and no longer")
async def no_timeout(fetch, url, seconds, attempts):
    return await last_attempt_apart(fetch, url, 500, attempts)


@wrong("fetch_patiently", "must reach the caller")
async def gives_up_silently(*arguments):
    with suppress(*PASSING):
        return await last_attempt_apart(*arguments)


@wrong("fetch_patiently", "No pause should follow")
async def pauses_at_the_end(fetch, url, seconds, attempts):
    for attempt in range(attempts):
        try:
            return await coro.timeout(seconds, fetch(url))
        except PASSING as error:
            last = error
            await coro.sleep(2**attempt)
    raise last


@right("crawl")
async def collects_as_it_goes(
    fetch, start, limit, seconds, attempts, catch=(NotFound, *PASSING)
):
    pages, failed = {}, {}

    async def careful(url):
        try:
            pages[url] = await last_attempt_apart(fetch, url, seconds, attempts)
        except catch as error:
            failed[url] = error
        return pages.get(url, [])

    await pool_of_workers(careful, start, limit)
    return pages, failed


@wrong("crawl", None)
async def forgets_not_found(*arguments):
    return await collects_as_it_goes(*arguments, catch=PASSING)


@wrong("crawl", None)
async def catches_everything(*arguments):
    return await collects_as_it_goes(*arguments, catch=Exception)


@wrong("crawl", "Leave it out of `pages`")
async def failed_pages_stay(*arguments):
    pages, failed = await collects_as_it_goes(*arguments)
    return pages | {url: [] for url in failed}, failed


@wrong("crawl", None)
async def never_retries(fetch, start, limit, seconds, attempts):
    return await collects_as_it_goes(fetch, start, limit, seconds, 1)


@wrong("crawl_in_turn", None)
async def all_at_once(fetch, start):
    return await lookup("crawl_together").solution()(fetch, start, 100)


@wrong("crawl_together", "left a task behind")
async def stops_its_helper_only_on_success(fetch, start, limit):
    async def helper():
        while True:
            await coro.sleep(1)

    task = await coro.fork(helper())
    pages = await lookup("crawl_together").solution()(fetch, start, limit)
    await coro.kill(task)
    return pages


@wrong("fetch_patiently", "also catches `PermissionError`")
async def retries_every_os_error(fetch, url, seconds, attempts):
    for attempt in range(attempts - 1):
        with suppress(OSError):
            return await coro.timeout(seconds, fetch(url))
        await coro.sleep(2**attempt)
    return await coro.timeout(seconds, fetch(url))


@wrong("crawl", None)
async def notes_every_os_error(fetch, start, limit, seconds, attempts):
    async def dropping(url):
        try:
            return await fetch(url)
        except OSError as error:
            raise ConnectionError(url) from error

    return await lookup("crawl").solution()(dropping, start, limit, seconds, attempts)


slip("crawl_in_turn", "fetch(url)", "fetch(start)", "that page's own URL")
slip("crawl_in_turn", ".extend(", ".append(", "used as one URL")
slip("crawl_together", "Channel(limit)", "Channel(1)", "never `limit` requests")
slip("crawl_together", "await places.get()", "pass", "right after its `fetch`")
slip("fetch_patiently", "== attempts - 1", "== attempts", "must reach the caller")
slip("fetch_patiently", "timeout(seconds", "timeout(attempts", "and no longer")
slip("fetch_patiently", "return await", "return", "no `await` before it")
slip("crawl", "return pages, failed", "return failed, pages", None)
slip("crawl", "url, seconds, attempts", "url, attempts, seconds", "`f` of your own")
slip("crawl", "if url not in failed", "if links", "even if it has no links")
slip("fetch_patiently", "fetch(url)", "fetch('/')", None)
slip("crawl", "note, start", "note, '/'", "`f` of your own")
slip("crawl", "start, limit)", "start, 2)", None)

slip("crawl_in_turn", "[start]", "['/']", None)
slip("crawl_in_turn", "to_visit.pop()", "to_visit[0]", None)
slip("crawl_in_turn", "return pages", "return list(pages)", None)
slip("crawl_in_turn", "await fetch(url)", "sorted(await fetch(url))", None)
slip(
    "crawl_in_turn",
    "    return pages",
    "        else: break\n    return pages",
    None,
)
slip(
    "crawl_in_turn",
    "[start]",
    "{start}",
    "while to_visit:\n        url = to_visit.pop()",
    "for url in to_visit:",
    ".extend",
    ".update",
    None,
)
slip("crawl_together", "places.put(url)", "places.get()", "No request was made")
slip("crawl_together", "await places.put(url)", "pass", None)
slip("crawl_together", "seen = set()", "seen = {start}", None)
slip(
    "crawl_together",
    "await places.put",
    "while places.size == limit: await coro.sleep(0)\n        await places.put",
    None,
)
slip(
    "crawl_together",
    "pages[url] = await fetch(url)",
    "try: pages[url] = await fetch(url)\n        except Exception: pages[url] = []",
    "also catches",
)
slip(
    "fetch_patiently",
    "return await coro.timeout(seconds, fetch(url))",
    "links = await coro.timeout(seconds, fetch(url))\n            if links: return "
    "links",
    None,
)
slip(
    "fetch_patiently",
    "range(attempts)",
    "range(attempts + 1)",
    "attempts - 1",
    "attempts",
    None,
)
slip("fetch_patiently", "range(attempts)", "range(attempts - 1)", None)
slip(
    "fetch_patiently", "seconds, fetch(url)", "fetch(url), seconds", "the seconds first"
)
slip(
    "fetch_patiently",
    "raise\n",
    "break\n",
    "(2**attempt)",
    "(2**attempt)\n    raise",
    None,
)
slip(
    "fetch_patiently",
    "fetch(url))",
    "request)",
    "    for ",
    "    request = fetch(url)\n    for ",
    "runs only once",
)
slip(
    "fetch_patiently",
    "        try:",
    "        await coro.sleep(2**attempt)\n        try:",
    None,
)
slip(
    "fetch_patiently",
    "return await coro.timeout(seconds, fetch(url))",
    "return {url: await coro.timeout(seconds, fetch(url))}",
    None,
)
PATIENT = "return await fetch_patiently(fetch, url, seconds, attempts)"
slip("crawl", "failed[url] = error", "failed[url] = str(error)", "exception itself")
slip("crawl", "url, seconds,", "url, 10,", None)
slip("crawl", "(fetch_or_note,", "(fetch_patiently,", "`f` of your own")
slip("crawl", "return []", "raise", None)
slip("crawl", "return []", "pass", "also after an error")
slip(
    "crawl",
    PATIENT,
    "try: return await fetch_patiently(fetch, url, seconds, 1)\n            except "
    "(TimeoutError, ConnectionError): return await fetch_patiently(fetch, url, "
    "seconds, attempts - 1)",
    None,
)


@wrong("crawl_together", "both copies pass your test")
async def tests_all_then_marks_all(fetch, start, limit):
    pages, seen, places = {}, {start}, coro.Channel(limit)

    async def visit(url):
        await places.put(url)
        pages[url] = await fetch(url)
        await places.get()
        new = [link for link in pages[url] if link not in seen]
        seen.update(new)
        await coro.gather(*[visit(link) for link in new])

    await visit(start)
    return pages


slip("fetch_patiently", "2**attempt", "2 ^ attempt", "not a power")
slip(
    "fetch_patiently",
    "timeout(seconds",
    "timeout(seconds * 2**attempt",
    "and no longer",
)
slip(
    "crawl_together",
    "pages[url] = await fetch(url)",
    "try: pages[url] = await fetch(url)\n"
    "        except ConnectionError: pages[url] = []",
    "also catches",
)
slip("crawl", "(NotFound, Timeout", "(Timeout", "catches `NotFound`")
slip("crawl_in_turn", "[start]", "list(start)", "takes the string apart")
slip("crawl_in_turn", "url not in pages", "pages[url] is None", None)
slip("crawl", "return pages, failed", "return pages", "two dictionaries")
slip("crawl", "return pages, failed", "return pages, pages", None)


@wrong("crawl_together", "more links than a channel")
async def queue_of_a_hundred(fetch, start, limit):
    return await pool_of_workers(fetch, start, limit, room=100)


@wrong("crawl_together", None)
async def workers_leave_too_soon(fetch, start, limit):
    pages, urls = {}, [start]

    async def worker():
        while urls:
            url = urls.pop()
            pages[url] = await fetch(url)
            urls.extend(pages[url])

    await coro.gather(*[worker() for _ in range(limit)])
    return pages
