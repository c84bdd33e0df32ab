"""Other answers to the exercises of lesson 19."""

import asyncio
from contextlib import suppress

from answers import right, slip, wrong


@right("steady_worker")
async def without_finally(jobs, save, failed):
    while True:
        url = await jobs.get()
        try:
            await save(url)
        except Exception:
            failed.append(url)
        jobs.task_done()


@wrong("steady_worker", "also catches `CancelledError`")
async def catches_everything(jobs, save, failed):
    while True:
        url = await jobs.get()
        try:
            await save(url)
        except BaseException:
            failed.append(url)
        finally:
            jobs.task_done()


@wrong("steady_worker", None)
async def raises_again(jobs, save, failed):
    while True:
        url = await jobs.get()
        try:
            await save(url)
        except OSError:
            failed.append(url)
            raise
        finally:
            jobs.task_done()


@wrong("steady_worker", "Does every path")
async def done_only_on_success(jobs, save, failed):
    while True:
        url = await jobs.get()
        try:
            await save(url)
            jobs.task_done()
        except OSError:
            failed.append(url)


@wrong("steady_worker", "reach it twice")
async def get_inside_the_try(jobs, save, failed):
    while True:
        try:
            url = await jobs.get()
            await save(url)
        except OSError:
            failed.append(url)
        finally:
            jobs.task_done()


@wrong("steady_worker", None)
async def done_too_soon(jobs, save, failed):
    while True:
        url = await jobs.get()
        jobs.task_done()
        try:
            await save(url)
        except OSError:
            failed.append(url)


@wrong("steady_worker", "should hold the URL")
async def keeps_the_error(jobs, save, failed):
    while True:
        url = await jobs.get()
        try:
            await save(url)
        except OSError as error:
            failed.append(error)
        finally:
            jobs.task_done()


@wrong("steady_worker", "reach it twice")
async def done_twice(jobs, save, failed):
    while True:
        url = await jobs.get()
        try:
            await save(url)
        except OSError:
            failed.append(url)
            jobs.task_done()
        finally:
            jobs.task_done()


@right("newest_reply")
async def with_a_mark(tab, url, download):
    tab["wanted"] = mark = object()
    page = await download(url)
    if tab["wanted"] is mark:
        tab["shown"] = page


@right("newest_reply")
async def cancels_the_old_download(tab, url, download):
    if "task" in tab:
        tab["task"].cancel()
    tab["task"] = task = asyncio.create_task(download(url))
    with suppress(asyncio.CancelledError):
        tab["shown"] = await task


@wrong("newest_reply", "the same URL")
async def still_by_url(tab, url, download):
    tab["latest"] = url
    page = await download(url)
    if url == tab["latest"]:
        tab["shown"] = page


@wrong("newest_reply", "a mark of its own")
async def numbered_too_late(tab, url, download):
    page = await download(url)
    tab["visits"] = number = tab.get("visits", 0) + 1
    if tab["visits"] == number:
        tab["shown"] = page


@wrong("newest_reply", "waits for the old one")
async def one_at_a_time(tab, url, download):
    async with tab.setdefault("lock", asyncio.Lock()):
        tab["shown"] = await download(url)


@wrong("newest_reply", "key is not there")
async def no_first_count(tab, url, download):
    tab["visits"] += 1
    tab["shown"] = await download(url)


@wrong("newest_reply", "has no `await`")
async def never_awaits(tab, url, download):
    tab["shown"] = download(url)


@right("get_once")
async def a_lock_for_each_url(cache, url, download):
    entry = cache.setdefault(url, {"lock": asyncio.Lock()})
    async with entry["lock"]:
        if "page" not in entry:
            entry["page"] = await download(url)
    return entry["page"]


@right("get_once")
async def removes_only_its_own(cache, url, download):
    if url not in cache:
        cache[url] = asyncio.create_task(download(url))
    task = cache[url]
    try:
        return await task
    except OSError:
        if cache.get(url) is task:
            del cache[url]
        raise


@wrong("get_once", "during her wait")
async def stores_the_page(cache, url, download):
    if url not in cache:
        cache[url] = await download(url)
    return cache[url]


@wrong("get_once", "awaited only once")
async def stores_the_coroutine(cache, url, download):
    if url not in cache:
        cache[url] = download(url)
    return await cache[url]


@wrong("get_once", "give back a task")
async def returns_the_task(cache, url, download):
    if url not in cache:
        cache[url] = asyncio.create_task(download(url))
    return cache[url]


@wrong("get_once", "the old error")
async def keeps_a_failure(cache, url, download):
    if url not in cache:
        cache[url] = asyncio.create_task(download(url))
    return await cache[url]


@wrong("get_once", "its own wait")
async def one_lock_for_all(cache, url, download):
    async with cache.setdefault("lock", asyncio.Lock()):
        if url not in cache:
            cache[url] = await download(url)
    return cache[url]


@wrong("get_once", "a late caller remove")
async def every_caller_removes(cache, url, download):
    if url not in cache:
        cache[url] = asyncio.create_task(download(url))
    try:
        return await cache[url]
    except OSError:
        del cache[url]
        raise


@wrong("get_once", "did not reach")
async def hides_the_error(cache, url, download):
    if url not in cache:
        cache[url] = asyncio.create_task(download(url))
    try:
        return await cache[url]
    except OSError:
        del cache[url]


@wrong("get_once", "poll")
async def polls(cache, url, download):
    if url not in cache:
        cache[url] = None
        cache[url] = await download(url)
    while cache[url] is None:
        await asyncio.sleep(0.1)
    return cache[url]


@right("stop_and_wait")
async def with_gather(task):
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


@right("stop_and_wait")
async def counts_its_cancellations(task):
    before = asyncio.current_task().cancelling()
    task.cancel()
    try:
        await task
    except asyncio.CancelledError:
        if asyncio.current_task().cancelling() > before:
            raise


@wrong("stop_and_wait", "from before your call")
async def asks_who_was_cancelled(task):
    task.cancel()
    try:
        await task
    except asyncio.CancelledError:
        if asyncio.current_task().cancelling():
            raise


@wrong("stop_and_wait", "tell the two apart")
async def asks_the_task(task):
    task.cancel()
    try:
        await task
    except asyncio.CancelledError:
        if not task.cancelled():
            raise


@wrong("stop_and_wait", "in the waiter too")
async def catches_nothing(task):
    task.cancel()
    await task


@wrong("stop_and_wait", "only asks")
async def does_not_wait(task):
    task.cancel()


@wrong("stop_and_wait", "before you wait")
async def only_waits(task):
    await asyncio.wait([task])


@wrong("stop_and_wait", None)
async def cancels_again_and_again(task):
    while task.cancel():
        await asyncio.sleep(0)


@wrong("stop_and_wait", "`async def`")
def plain_function(task):
    task.cancel()


@wrong("stop_and_wait", "also catches `CancelledError`")
async def keeps_the_except(task):
    task.cancel()
    try:
        await asyncio.wait([task])
    except asyncio.CancelledError:
        return


@wrong("stop_and_wait", "needs a list")
async def waits_with_no_list(task):
    task.cancel()
    await asyncio.wait(task)


@wrong("steady_worker", "no `except` that catches")
async def catches_too_little(jobs, save, failed):
    while True:
        url = await jobs.get()
        try:
            await save(url)
        except ConnectionError:
            failed.append(url)
        finally:
            jobs.task_done()


@wrong("get_once", "did not reach")
async def suppresses_the_error(cache, url, download):
    if url not in cache:
        cache[url] = asyncio.create_task(download(url))
    with suppress(OSError):
        return await cache[url]
    del cache[url]


slip("steady_worker", "while True", "while not jobs.empty()", "Does every path")
slip(
    "newest_reply",
    "async def",
    "counts = {}\nasync def",
    "tab.get",
    "counts.get",
    'tab["visits"] =',
    'counts["visits"] =',
    'tab["visits"] ==',
    'counts["visits"] ==',
    "all the tabs share it",
)
slip("get_once", "del cache[url]", "cache.clear()", None)
slip(
    "get_once",
    "cache[url] = ",
    "cache.clear()\n        cache[url] = ",
    None,
)

slip("newest_reply", "== number", "> number", "alone shows nothing")
slip(
    "stop_and_wait", "await asyncio.wait([task])", "while not task.done(): pass", "poll"
)
SHARED = "return await asyncio.shield(cache[url])"
for *changes, phrase in [
    ("if url not in cache", "if not cache[url]", None),
    (SHARED, "    " + SHARED, None),
    ("raise", "return await download(url)", "did not reach"),
    (
        SHARED,
        "return (await asyncio.gather(cache[url], return_exceptions=True))[0]",
        "did not reach",
    ),
]:
    slip("get_once", *changes, phrase)


@wrong("get_once", None)
async def fills_a_future_only_on_success(cache, url, download):
    if url not in cache:
        cache[url] = asyncio.Future()
        cache[url].set_result(await download(url))
    return await cache[url]


slip("steady_worker", "await jobs.get()", "jobs.get()", "no `await` before it")
slip("newest_reply", '"visits", 0', '"visits"', "key is not there")
slip("get_once", "del cache[url]", "cache[url] = None", None)


slip(
    "get_once",
    "if url not in cache:\n        cache[url] = asyncio.create_task(fill())",
    "cache.setdefault(url, asyncio.create_task(fill()))",
    "every call starts a task",
)
slip(
    "steady_worker",
    "jobs.task_done()",
    "jobs.task_done()\n        if jobs.empty():\n            return",
    "Does every path",
)
slip(
    "steady_worker",
    "        finally:",
    "        except asyncio.CancelledError:\n"
    "            failed.append(url)\n"
    "            raise\n"
    "        finally:",
    "async def",
    "import asyncio\nasync def",
    "should hold the URL",
)
slip("steady_worker", "failed.append(url)", "jobs.put_nowait(url)", None)
slip(
    "get_once",
    "except OSError",
    "finally",
    "\n            raise",
    "",
    "after a success too",
)
slip("stop_and_wait", "task.cancel()", "if task.done: return", None)
slip(
    "stop_and_wait",
    "await asyncio.wait([task])",
    "await asyncio.wait([task]); asyncio.current_task().cancel()",
    None,
)
