"""Other answers for lesson 21."""

import asyncio
from collections import deque
from contextlib import AsyncExitStack

from answers import right, slip, wrong


@right("print_poster")
async def on_a_stack(printers, cutters, work):
    async with AsyncExitStack() as stack:
        printer = await printers.get()
        stack.callback(printers.put_nowait, printer)
        cutter = await cutters.get()
        stack.callback(cutters.put_nowait, cutter)
        return await work(printer, cutter)


@right("print_poster")
async def with_markers(printers, cutters, work):
    printer = cutter = None
    try:
        printer = await printers.get()
        cutter = await cutters.get()
        return await work(printer, cutter)
    finally:
        if printer is not None:
            await printers.put(printer)
        if cutter is not None:
            await cutters.put(cutter)


@wrong("print_poster", "`finally` also runs")
async def one_try(printers, cutters, work):
    printer = await printers.get()
    try:
        cutter = await cutters.get()
        return await work(printer, cutter)
    finally:
        printers.put_nowait(printer)
        cutters.put_nowait(cutter)


@wrong("print_poster", "only what you took")
async def puts_back_none(printers, cutters, work):
    printer, cutter = await printers.get(), None
    try:
        cutter = await cutters.get()
        return await work(printer, cutter)
    finally:
        printers.put_nowait(printer)
        cutters.put_nowait(cutter)


@wrong("print_poster", "taken before a printer")
async def cutter_first(printers, cutters, work):
    cutter = await cutters.get()
    printer = await printers.get()
    try:
        return await work(printer, cutter)
    finally:
        printers.put_nowait(printer)
        cutters.put_nowait(cutter)


@wrong("print_poster", "put back too early")
async def holds_nothing(printers, cutters, work):
    printers.put_nowait(printer := await printers.get())
    cutters.put_nowait(cutter := await cutters.get())
    return await work(printer, cutter)


slip(
    "print_poster",
    "    finally:\n        printers",
    "    except asyncio.CancelledError:\n        pass\n    finally:\n        printers",
    "cancellations that are lost",
)
slip(
    "print_poster", "put_nowait(printer)", "put_nowait(printers)", "only what you took"
)
slip(
    "print_poster",
    "    finally:\n        printers",
    "    except BaseException:\n        printers",
    "errors that it names",
)


@wrong("print_poster", "in no `try`")
async def both_tries_too_late(printers, cutters, work):
    printer = await printers.get()
    cutter = await cutters.get()
    async with AsyncExitStack() as stack:
        stack.callback(printers.put_nowait, printer)
        stack.callback(cutters.put_nowait, cutter)
        return await work(printer, cutter)


slip("print_poster", "cutters.get()", "asyncio.shield(cutters.get())", None)


@right("printer_pool")
class OnASemaphore:
    def __init__(self, printers):
        self.free, self.places = deque(printers), asyncio.Semaphore(len(printers))

    async def take(self):
        await self.places.acquire()
        return self.free.popleft()

    def give_back(self, printer):
        self.free.append(printer)
        self.places.release()


PASS_ON = "self.give_back(future.result())"
slip("printer_pool", PASS_ON, "pass", "did not reach the next")
slip(
    "printer_pool",
    PASS_ON,
    "self.free.append(future.result())",
    "did not reach the next",
)
slip("printer_pool", PASS_ON, "return future.result()", "must raise")
slip("printer_pool", PASS_ON, f"{PASS_ON}; {PASS_ON}", "nobody else has")
slip(
    "printer_pool",
    "except asyncio.CancelledError",
    "finally",
    "            raise\n",
    "",
    "nobody else has",
)
slip("printer_pool", "pop(0)", "pop()", "order of arrival")
slip(
    "printer_pool",
    "not future.cancelled():\n                future",
    "True:\n                future",
    None,
)
slip("printer_pool", "await future", "await asyncio.shield(future)", None)
slip("printer_pool", "while self.waiters", "for _ in self.waiters[:2]", None)
slip(
    "printer_pool",
    PASS_ON,
    f"self.waiters.reverse(); {PASS_ON}; self.waiters.reverse()",
    "order of arrival",
)
slip(
    "printer_pool",
    "future.result()",
    "self.last",
    "while self.waiters",
    "self.last = printer\n        while self.waiters",
    "nobody else has",
)


@right("finish_first")
async def behind_a_shield(coroutine):
    task, cancelled = asyncio.ensure_future(coroutine), False
    while True:
        try:
            result = await asyncio.shield(task)
            break
        except asyncio.CancelledError:
            cancelled = True
    if cancelled:
        raise asyncio.CancelledError
    return result


@wrong("finish_first", "ended before the payment")
async def only_a_shield(coroutine):
    return await asyncio.shield(coroutine)


@wrong("finish_first", "reached the payment")
async def shields_once(coroutine):
    task = asyncio.create_task(coroutine)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await task
        raise


slip("finish_first", "cancellation = error", "pass", None)
slip("finish_first", "asyncio.CancelledError", "Exception", "does not catch")
slip("finish_first", "task =", "global task; task =", "share something")
slip("finish_first", "task =", "global cancellation; task =", "share something")

slip("printer_pool", "future.result()", "future", "not a printer")
slip("finish_first", "asyncio.wait([task])", "asyncio.sleep(1)", "Does a task poll")
slip(
    "finish_first",
    "cancellation = error",
    "if not task.done():\n                cancellation = error",
    None,
)
slip(
    "finish_first",
    "raise cancellation",
    "asyncio.current_task().cancel()",
    "raise that at the end",
)
slip(
    "finish_first",
    "cancellation is not None:\n        raise cancellation",
    "asyncio.current_task().cancelling():\n        raise asyncio.CancelledError",
    None,
)
slip(
    "finish_first",
    "wait([task])\n        except asyncio.CancelledError",
    "shield(task)\n        except BaseException",
    "raise cancellation",
    "raise asyncio.CancelledError",
    None,
)
slip(
    "printer_pool",
    "self.give_back(future.result())",
    "if self.waiters:\n"
    "                    self.waiters.pop(0).set_result(future.result())\n"
    "                else:\n"
    "                    self.free.append(future.result())",
    None,
)
