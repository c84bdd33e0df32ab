import asyncio
import threading
from contextlib import suppress

import coro
from answers import right, slip, wrong

EXPECTED = (TimeoutError, ConnectionError)


@right("try_mirrors")
async def with_wait_for(download, mirrors, seconds):
    for mirror in mirrors:
        with suppress(*EXPECTED):
            return await asyncio.wait_for(download(mirror), seconds)


@wrong("try_mirrors", "share one limit")
async def one_timeout(download, mirrors, seconds):
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            for mirror in mirrors:
                with suppress(ConnectionError):
                    return await download(mirror)


@wrong("try_mirrors", "outside that block")
async def try_inside(download, mirrors, seconds):
    for mirror in mirrors:
        async with asyncio.timeout(seconds):
            with suppress(*EXPECTED):
                return await download(mirror)


@wrong("try_mirrors", "What should stop it")
async def no_timeout(download, mirrors, seconds):
    for mirror in mirrors:
        with suppress(*EXPECTED):
            return await download(mirror)


@wrong("try_mirrors", "no `except` that catches")
async def only_timeouts(download, mirrors, seconds):
    for mirror in mirrors:
        with suppress(TimeoutError):
            return await asyncio.wait_for(download(mirror), seconds)


@wrong("try_mirrors", "also catches `PermissionError`")
async def catches_all_errors(download, mirrors, seconds):
    for mirror in mirrors:
        with suppress(Exception):
            return await asyncio.wait_for(download(mirror), seconds)


@wrong("try_mirrors", "also catches `CancelledError`")
async def catches_cancellation(download, mirrors, seconds):
    for mirror in mirrors:
        with suppress(*EXPECTED, asyncio.CancelledError):
            return await asyncio.wait_for(download(mirror), seconds)


@wrong("try_mirrors", "gave up after `a`")
async def gives_up(download, mirrors, seconds):
    with suppress(*EXPECTED):
        for mirror in mirrors:
            return await asyncio.wait_for(download(mirror), seconds)


@wrong("try_mirrors", "no `return` with a value")
async def drops_the_result(download, mirrors, seconds):
    for mirror in mirrors:
        await asyncio.wait_for(download(mirror), seconds)


@wrong("try_mirrors", "no `await`")
async def forgets_await(download, mirrors, seconds):
    for mirror in mirrors:
        async with asyncio.timeout(seconds):
            return download(mirror)


@wrong("try_mirrors", "`coro`'s calls")
async def on_coro(download, mirrors, seconds):
    for mirror in mirrors:
        return await coro.timeout(seconds, download(mirror))


@right("back_up")
async def all_in_one_thread(write, names):
    return await asyncio.to_thread(lambda: sum(map(write, names)))


@wrong("back_up", "call it first")
async def calls_it_first(write, names):
    return sum([await asyncio.to_thread(write(name)) for name in names])


@wrong("back_up", "share one thread")
async def sleeps_between(write, names):
    total = 0
    for name in names:
        total += write(name)
        await asyncio.sleep(0)
    return total


@wrong("back_up", "a blocking call too")
async def joins_a_thread(write, names):
    sizes = []
    thread = threading.Thread(target=lambda: sizes.extend(map(write, names)))
    thread.start()
    thread.join()
    return sum(sizes)


@wrong("back_up", "needs a plain function")
async def async_def_in_a_thread(write, names):
    async def in_background(name):
        return write(name)

    return sum([await asyncio.to_thread(in_background, name) for name in names])


@wrong("back_up", "there was an error")
async def no_argument(write, names):
    return sum([await asyncio.to_thread(write) for _ in names])


@right("all_or_nothing")
async def by_hand(download, names):
    tasks = [asyncio.create_task(download(name)) for name in names]
    try:
        return await asyncio.gather(*map(asyncio.shield, tasks))
    except ConnectionError:
        return None
    finally:
        for task in tasks:
            task.cancel()
        for each in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(each, Exception) and not isinstance(each, ConnectionError):
                raise each


@wrong("all_or_nothing", "was lost")
async def drops_a_later_error(download, names):
    tasks = [asyncio.create_task(download(name)) for name in names]
    try:
        return await asyncio.gather(*map(asyncio.shield, tasks))
    except ConnectionError:
        return None
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


@wrong("all_or_nothing", "`except*` looks")
async def plain_except(download, names):
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(download(name)) for name in names]
    except ConnectionError:
        return None
    return [task.result() for task in tasks]


@wrong("all_or_nothing", "was lost")
async def catches_any_group(download, names):
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(download(name)) for name in names]
    except ExceptionGroup:
        return None
    return [task.result() for task in tasks]


@wrong("all_or_nothing", "ask a cancelled task")
async def reads_results_anyway(download, names):
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(download(name)) for name in names]
    except* ConnectionError:
        pass
    return [task.result() for task in tasks]


@wrong("all_or_nothing", "and not a task")
async def makes_no_tasks(download, names):
    async with asyncio.TaskGroup():
        tasks = [download(name) for name in names]
    return [task.result() for task in tasks]


@wrong("all_or_nothing", "orphan")
async def gathers(download, names):
    with suppress(ConnectionError):
        return await asyncio.gather(*map(download, names))


@wrong("all_or_nothing", "started late")
async def awaits_each_task(download, names):
    async with asyncio.TaskGroup() as group:
        return [await group.create_task(download(name)) for name in names]


@wrong("all_or_nothing", "does not wait, and")
async def result_too_soon(download, names):
    async with asyncio.TaskGroup() as group:
        return [group.create_task(download(name)).result() for name in names]


@wrong("all_or_nothing", "give back a task")
async def returns_tasks(download, names):
    async with asyncio.TaskGroup() as group:
        return [group.create_task(download(name)) for name in names]


@wrong("all_or_nothing", "order of `names`")
async def trusts_the_order_of_a_set(download, names):
    if not names:
        return []
    tasks = [asyncio.create_task(download(name)) for name in names]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
        return [task.result() for task in done]
    except ConnectionError:
        return None
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


@wrong("all_or_nothing", None)
async def waits_for_all(download, names):
    results = await asyncio.gather(*map(download, names), return_exceptions=True)
    return None if any(isinstance(r, ConnectionError) for r in results) else results


@wrong("all_or_nothing", "did not wait for their clean-up")
async def cancels_and_leaves(download, names):
    tasks = [asyncio.create_task(download(name)) for name in names]
    try:
        return await asyncio.gather(*tasks)
    except ConnectionError:
        for task in tasks:
            task.cancel()


async def keep(download, name, arrived, errors=ConnectionError):
    with suppress(errors):
        arrived[name] = await download(name)


@right("whatever_arrives")
async def a_timeout_each(download, names, seconds):
    def limited(name):
        return asyncio.wait_for(download(name), seconds)

    arrived = {}
    async with asyncio.TaskGroup() as group:
        for name in names:
            group.create_task(keep(limited, name, arrived, EXPECTED))
    return arrived


@wrong("whatever_arrives", "past the limit")
async def timeout_inside_the_group(download, names, seconds):
    arrived = {}
    async with asyncio.TaskGroup() as group, asyncio.timeout(seconds):
        for name in names:
            group.create_task(keep(download, name, arrived))
    return arrived


@wrong("whatever_arrives", "One failure ended the")
async def catches_outside(download, names, seconds):
    arrived = {}
    try:
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
            for name in names:
                group.create_task(keep(download, name, arrived, ()))
    except* EXPECTED:
        pass
    return arrived


@wrong("whatever_arrives", "skip the line")
async def stores_at_the_end(download, names, seconds):
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
            tasks = {name: group.create_task(download(name)) for name in names}
        return {name: task.result() for name, task in tasks.items()}
    return {}


@wrong("whatever_arrives", None)
async def sleeps_it_out(download, names, seconds):
    arrived = {}
    tasks = [asyncio.create_task(keep(download, name, arrived)) for name in names]
    await asyncio.sleep(seconds)
    for task in tasks:
        task.cancel()
    return arrived


@wrong("try_mirrors", "write a tuple")
async def or_between_classes(download, mirrors, seconds):
    for mirror in mirrors:
        try:
            return await asyncio.wait_for(download(mirror), seconds)
        except TimeoutError or ConnectionError:  # noqa: B030
            continue


@wrong("all_or_nothing", "only for the tasks of its own")
async def tasks_outside_the_group(download, names):
    async with asyncio.TaskGroup():
        tasks = [asyncio.create_task(download(name)) for name in names]
    return [task.result() for task in tasks]


TRY = "return await download(mirror)"
for *changes, phrase in [
    ("async with", "with", "needs `async with`"),
    ("for mirror", "async for mirror", None),
    ("(seconds)", "(seconds, download(mirror))", "takes only the seconds"),
    (
        TRY,
        "return await asyncio.wait_for(seconds, download(mirror))",
        "then the seconds",
    ),
    (TRY, "yield await download(mirror)", "return None", "return", "async generator"),
    (TRY, "await download(mirror); return mirror", None),
    (
        TRY,
        "text = await download(mirror)",
        "return None",
        "return text",
        "answered in time",
    ),
    (TRY, "if await download(mirror): " + TRY, None),
    (TRY, "if text := await download(mirror): return text", "An empty text"),
    ("download(mirror)", "download(mirrors)", "there was an error"),
    ("in mirrors", "in sorted(mirrors)", None),
    ("timeout(seconds)", "timeout(1)", None),
    ("pass", "raise", None),
    (
        "(TimeoutError, ConnectionError)",
        "[TimeoutError, ConnectionError]",
        "or a tuple of them",
    ),
    ("pass", "return None", "gave up after `a`"),
    ("return None", "return []", None),
]:
    slip("try_mirrors", *changes, phrase)

THREAD = "await asyncio.to_thread(write, name)"
for *changes, phrase in [
    ("await ", "", "has no `await`"),
    (THREAD, f"asyncio.create_task({THREAD[6:]})", "as if it were its result"),
    ("total +=", "total =", None),
    ("in names", "in set(names)", None),
    ("total += ", "", None),
    (f"total += {THREAD}", f"asyncio.create_task({THREAD[6:]})", None),
    ("in names", "in sorted(names)", None),
]:
    slip("back_up", *changes, phrase)

TASKS = "tasks = [group.create_task(download(name)) for name in names]"
for *changes, phrase in [
    ("download(name)", "download, name", "takes one coroutine"),
    ("download(name)", "await download(name)", "takes one coroutine"),
    ("group.create_task", "group.spawn", None),
    (TASKS, f"pass\n        {TASKS}", "outside the group's"),
    (TASKS, "await asyncio.gather([download(n) for n in names])", "`*` before"),
    ("results = None", "results = []", None),
    ("in tasks]", "in tasks[:1]]", None),
    ("in names", "in dict.fromkeys(names)", None),
    ("in names", "in sorted(names)", "order of `names`"),
    ("* ConnectionError", "* TimeoutError", "no `except` that catches"),
    ("return results", "return results if all(results or []) else None", "An empty"),
]:
    slip("all_or_nothing", *changes, phrase)

KEEP = "arrived[name] = await download(name)"
for *changes, phrase in [
    ("group.create_task", "asyncio.create_task", None),
    (
        "    group.create_task",
        "    pass\n            group.create_task",
        None,
    ),
    ("timeout(seconds)", "timeout(1)", None),
    ("keep(name))", "keep(name))\n            return dict(arrived)", None),
    ("pass", "arrived[name] = None", "must be left out"),
    ("TimeoutError:\n        pass", "TimeoutError:\n        return", None),
    ("except TimeoutError", "except ConnectionError", "no `except` that catches"),
    (KEEP, "if text := await download(name): arrived[name] = text", "An empty text"),
]:
    slip("whatever_arrives", *changes, phrase)


@wrong("whatever_arrives", "at least one task")
async def waits_for_no_task(download, names, seconds):
    arrived = {}
    tasks = [asyncio.create_task(keep(download, name, arrived)) for name in names]
    await asyncio.wait(tasks, timeout=seconds)
    return arrived


@wrong("back_up", "one after another")
async def writes_all_at_once(write, names):
    writes = [asyncio.to_thread(write, name) for name in names]
    return sum(await asyncio.gather(*writes))


slip(
    "whatever_arrives",
    "def keep(name)",
    "def keep()",
    "keep(name))",
    "keep())",
    "got the last name",
)
slip(
    "try_mirrors",
    "    for mirror",
    "    errors = (TimeoutError, ConnectionError)\n    for mirror",
    "except (TimeoutError, ConnectionError):\n            pass",
    "except errors:\n            raise",
    None,
)
slip(
    "all_or_nothing",
    "except* ConnectionError:\n        pass",
    "except ExceptionGroup as errors:\n"
    "        if not errors.subgroup(ConnectionError):\n"
    "            raise",
    "was lost",
)
slip(
    "all_or_nothing",
    "ConnectionError",
    "(ConnectionError, TimeoutError)",
    "also catches `TimeoutError`",
)
