"""Right answers that were once refused, and wrong ones whose cause it did not tell."""

import asyncio
from contextlib import suppress

import coro
from answers import changed, right, slip, wrong

right("other_tasks")(
    changed(
        "other_tasks",
        "in scheduler.tasks if",
        "in range(scheduler.last_id + 1) if id in scheduler.tasks and",
    )
)


@right("whatever_arrives")
async def looks_for_errors_at_the_end(download, names, seconds):
    tasks = {name: asyncio.create_task(download(name)) for name in names}
    if not tasks:
        return {}
    try:
        done, _ = await asyncio.wait(tasks.values(), timeout=seconds)
    finally:
        for task in tasks.values():
            task.cancel()
        await asyncio.wait(tasks.values())
    return {
        name: task.result()
        for name, task in tasks.items()
        if task in done and not isinstance(task.exception(), ConnectionError)
    }


@right("find_file")
async def shields_the_closing(open_lines, names, wanted):
    for name in names:
        lines = open_lines(name)
        try:
            async for line in lines:
                if line == wanted:
                    return name
        finally:
            await asyncio.shield(lines.aclose())


@wrong("find_file", "so it closes nothing")
async def does_not_await_the_closing(open_lines, names, wanted):
    for name in names:
        lines = open_lines(name)
        try:
            async for line in lines:
                if line == wanted:
                    return name
        finally:
            lines.aclose()


def first_to_end(coroutines):
    ended, tasks = coro.Channel(len(coroutines)), []

    def run(number):
        try:
            return (yield from coroutines[number])
        finally:
            yield from ended.put(number)

    for number in range(len(coroutines)):
        tasks.append((yield coro.fork(run(number))))
    first = tasks[(yield from ended.get())]
    for task in set(tasks) - {first}:
        yield coro.kill(task)
    for task in set(tasks) - {first}:
        with suppress(coro.TaskKilled):
            yield coro.wait(task)
    yield
    return first


@wrong("first_of", "`first_of` returned `None` at 2 s")
def reads_the_result_of_a_failed_task(*coroutines):
    return (yield from first_to_end(coroutines)).result


slip(
    "fork_join",
    "(yield Wait(child))",
    "(yield Wait(child)) and str(child)",
    None,
)
slip(
    "crawl_with_workers",
    "queue.task_done()",
    "pass",
    "pages[url] =",
    "queue.task_done()\n            pages[url] =",
    "comes before the page",
)
slip(
    "selector_loop",
    "set_result(None)",
    "set_result(None)\n                self.selector.unregister(key.fileobj)",
    "in two places",
)


@wrong("first_of", None)
def raises_the_error_that_it_reads(*coroutines):
    first = yield from first_to_end(coroutines)
    if first.error:
        raise first.error
    return first.result


right("selector_loop")(changed("selector_loop", "result(None)", "result(key)"))
right("settle")(
    changed(
        "settle",
        "def settle",
        "class Ending(tuple): pass\ndef settle",
        '"killed", None',
        'Ending(["killed", None])',
    )
)


@right("all_or_nothing")
async def cancels_in_the_same_step(download, names):
    async def one(name):
        try:
            return await download(name)
        except ConnectionError:
            failed.append(name)
            for task in tasks if len(failed) == 1 else ():
                task.cancel()

    failed = []
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(one(name)) for name in names]
    return None if failed else [task.result() for task in tasks]


slip("flagged_task", "stop.value", "stop.args[0]", None)
slip(
    "keep_trying",
    "(ConnectionError, TimeoutError)",
    "OSError",
    "catches `PermissionError`",
)
slip(
    "newest_reply",
    'tab.get("visits", 0) + 1',
    "__import__('asyncio').get_running_loop().time()",
    None,
)
slip(
    "socket_loop",
    "return sock.recv(size)",
    "try: return sock.recv(size)\n        except ConnectionError: return b''",
    "did not reach the caller",
)
slip("vote_shares", "counts = list(", "list = list(", "hides Python's own `list`")
slip(
    "finish_first",
    "await asyncio.wait([task])",
    "return await asyncio.shield(task)",
    "returns even after",
)
slip(
    "semaphore",
    "TakePlace",
    "Ask",
    "return TakePlace",
    "Ask",
    "has no `yield` before it",
)
slip("take_turns", "        yield", "        print()\n        yield", None)
right("timer_loop")(
    changed("timer_loop", "next(self.numbers)", "2 * next(self.numbers)")
)


@wrong("delegate", "No `try` around that line")
def throws_in_its_except(inner):
    try:
        request = next(inner)
    except StopIteration as stop:
        return stop.value
    while True:
        try:
            value = yield request
            request = inner.send(value)
        except StopIteration as stop:
            return stop.value
        except BaseException as error:
            request = inner.throw(error)


# The fault is the count. A request that a plain method returns needs no `yield`.
slip(
    "semaphore",
    "TakePlace",
    "Ask",
    "return TakePlace(self)",
    "request = Ask(self)\n        return request",
    "self.free = places",
    "self.free = places + 1",
    None,
)
