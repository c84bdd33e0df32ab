"""Answers that keep every demand of their task but one, and passed in 0.2.0."""

import asyncio
from contextlib import suppress
from itertools import permutations

import coro
from answers import slip, wrong

slip("fork_join", "return results", "return sorted(results)", "order of the list")
slip(
    "fork_join", "return results", "return [*filter(None, results)]", "is a result too"
)

slip("first_mirror", "in mirrors", "in mirrors[:2]", "which was down")
slip(
    "bounce",
    "value = stop.value",
    "value = stop.value or value",
    "not sent its callee's result",
)

slip(
    "second_try",
    "return (yield from attempt())",
    "if (result := (yield from attempt())) is not None: return result",
    "is a result too",
)
slip("delegate", "throw, error", "throw, type(error)", "another exception")
slip(
    "delegate",
    "return stop.value",
    "return stop.value\n        if value is None: return",
    "is a value too",
)

slip(
    "timers",
    "heap[0][0] if self.heap else None",
    "heap and self.heap[0][0] or None",
    "A deadline of 0",
)


class InADict:
    def __init__(self):
        self.timers = {}

    def cancel(self, key):
        self.timers.pop(key, None)

    def next_deadline(self):
        return min((deadline for deadline, _ in self.timers.values()), default=None)

    def pop_due(self, now):
        due = [key for key in self.timers if self.timers[key][0] <= now]
        due.sort(key=lambda key: self.timers[key][0])
        return [self.timers.pop(key)[1] for key in due]


@wrong("timers", "the same key")
class KeyIsTheTimer(InADict):
    def add(self, deadline, task):
        self.timers[deadline, task] = deadline, task
        return deadline, task


@wrong("timers", "the same key")
class ReusesAKey(InADict):
    def add(self, deadline, task):
        key = max(self.timers, default=0) + 1
        self.timers[key] = deadline, task
        return key


slip("settle", "except Exception", "except (OSError, KeyError)", "catches `BadFile`")
slip("keep_trying", "range(tries)", "range(3)", "more than `tries`")
slip("first_of", "if not results:", "if False:", "Nothing has been stored")


@wrong("with_spinner", "wait for each one you kill")
def waits_only_for_the_spinner(spinner, work):
    spinning = yield coro.fork(spinner)
    working = yield coro.fork(work)
    try:
        return (yield coro.wait(working))
    finally:
        yield coro.kill(working)
        yield coro.kill(spinning)
        with suppress(coro.TaskKilled):
            yield coro.wait(spinning)


def start_a_race(coroutines, tasks):
    """Fork them, and give the first one to end."""
    ended = coro.Channel(len(coroutines))

    def run(coroutine):
        try:
            yield from ended.put(((yield from coroutine), None))
        except Exception as error:
            yield from ended.put((None, error))

    for coroutine in coroutines:
        tasks.append((yield coro.fork(run(coroutine))))
    return (yield from ended.get())


@wrong("first_of", "ended too soon")
def raises_before_the_clean_up(*coroutines):
    try:
        result, error = yield from start_a_race(coroutines, tasks := [])
    finally:
        for task in tasks:
            yield coro.kill(task)
    if error:
        raise error
    for task in tasks:
        with suppress(coro.TaskKilled):
            yield coro.wait(task)
    return result


@wrong("first_of", "before you wait for any")
def stops_them_one_by_one(*coroutines):
    try:
        result, error = yield from start_a_race(coroutines, tasks := [])
    finally:
        for task in tasks:
            yield coro.kill(task)
            with suppress(coro.TaskKilled):
                yield coro.wait(task)
    if error:
        raise error
    return result


slip("book_seat", "BaseException", "PermissionError", "did not catch this one")
slip("book_seat", "BaseException", "Exception", "did not catch this one")
slip("book_seat", "None not in seats", "not seats or seats[-1]", "A seat was free")
slip("update_balance", "== old", "<= old", "One update is missing")
slip("update_balance", "== old", "== old != new", "No other task changes")
slip("update_balance", "while True", "for _ in range(5)", "give up")
slip(
    "interleavings",
    "any(steps.values())",
    "steps",
    "{**steps, task: left - 1}",
    "{t: n for t, n in {**steps, task: left - 1}.items() if n}",
    "only for an empty dictionary",
)


def orders(ids):
    return set(permutations(ids))


@wrong("interleavings", "without `permutations`")
def permutes_in_a_helper(steps):
    yield from map(list, orders([id for id in steps for _ in range(steps[id])]))


slip("try_mirrors", "in mirrors", "in sorted(mirrors)", "should give `'Z'`")
slip(
    "try_mirrors",
    "return await download(mirror)",
    "if text := await download(mirror): return text",
    "An empty text",
)
slip(
    "whatever_arrives",
    "arrived[name] = await download(name)",
    "if text := await download(name): arrived[name] = text",
    "An empty text",
)
slip(
    "all_or_nothing",
    "return results",
    "return results if all(results or []) else None",
    "An empty text",
)

slip("find_file", "line == wanted", "wanted in line", "should give `'b'`")
slip("find_file", "line == wanted", "line is wanted", "should give `'b'`")
slip("find_file", "in names", "in sorted(names)", "should give `'b'`")
slip("find_file", "== wanted", "== 'x'", "The number of lines read")
slip("crawl_with_workers", "put(start)", "put('/')", "there was an error")
slip("crawl_with_workers", "Queue()", "Queue(100)", "must have no limit")


@wrong("crawl_with_workers", "Start `limit` workers once")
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


slip("steady_worker", "while True", "while not jobs.empty()", "can come later")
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
    "in another tab",
)
slip("get_once", "del cache[url]", "cache.clear()", "`/news` do to its entry")
slip(
    "get_once",
    "cache[url] = ",
    "cache.clear()\n        cache[url] = ",
    "`/news` do to its entry",
)

slip(
    "timer_loop",
    "while self.timers and",
    "if self.ready: return\n        while self.timers and",
    "after the wait",
)
slip(
    "timer_loop",
    "self.wait(0",
    "end = self.time() + (0 if self.ready else seconds or 0)\n        self.wait(0",
    "<= self.time()",
    "<= end",
    "end a wait early",
)
slip("selector_loop", "set_result(None)", "set_result(key)", "should be `None`")
slip(
    "selector_loop",
    "set_result(None)",
    "set_result(None)\n                return",
    "reach them all",
)
slip(
    "selector_loop",
    "super().wait(seconds)",
    "super().wait(seconds and 0)",
    "did not wait",
)
slip(
    "socket_loop",
    "while data:",
    "data = data[sock.send(data) :]\n        while data:",
    "before each `send`",
)
