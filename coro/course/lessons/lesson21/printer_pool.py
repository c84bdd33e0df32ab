"""A printer that is handed to a waiter who is cancelled before it can run."""

import asyncio
from functools import partial
from typing import Any

from coro.aio import cancel_anywhere
from coro.course.authoring import Exercise, Log, Miss, say

STUB = """
class PrinterPool:
    def __init__(self, printers):
        self.free, self.waiters = list(printers), []

    async def take(self):
        if self.free:
            return self.free.pop()
        future = asyncio.get_running_loop().create_future()
        self.waiters.append(future)
        return await future

    def give_back(self, printer):
        while self.waiters:
            future = self.waiters.pop(0)
            if not future.cancelled():
                future.set_result(printer)
                return
        self.free.append(printer)
"""

CODE = STUB.replace(
    "        return await future\n",
    """\
        try:
            return await future
        except asyncio.CancelledError:
            if not future.cancelled():
                self.give_back(future.result())
            raise
""",
)


def probe(answer: Any, case: tuple[int, int, int], log: Log) -> None:
    count, customers, leavers = case
    printers = [f"printer {number}" for number in range(1, count + 1)]
    expected, faults = {"free": count}, set[str]()

    async def main(asked: str) -> object:
        pool = answer(list(printers))
        came: list[str] = []
        served: list[str] = []
        paid: list[str] = []
        in_use: list[str] = []
        seen: dict[str, object] = {"no printer": 0, "wrong": 0, "swallowed": 0}

        async def take() -> Any:
            printer = await pool.take()
            if printer not in printers:
                seen["no printer"] = 1
            elif printer in in_use:
                seen["wrong"] = 1
            in_use.append(printer)
            return printer

        async def customer(name: str) -> None:
            came.append(name)
            printer = await take()
            served.append(name)
            try:
                await asyncio.sleep(1)
            finally:
                in_use.remove(printer)
                pool.give_back(printer)
            paid.append(name)

        async def may_leave(name: str) -> None:
            visit: Any = customer(name)
            visit.__name__ = visit.__qualname__ = name  # Its task is shown by this.
            if await cancel_anywhere(visit) and name in paid:
                seen["swallowed"] = 1

        tasks = []
        for place, name in enumerate(("Ada", "Bo", "Cy", "Di")[:customers]):
            if leavers and place == count:  # the first who must wait
                tasks.append(asyncio.create_task(may_leave(name)))
            else:
                tasks.append(asyncio.create_task(customer(name), name=name))
            # The next customer comes only when this one has asked for a printer.
            for _ in range(2):
                await asyncio.sleep(0)
        if leavers == 2:
            # To let Cy leave at any pause too would make the check four times as slow.
            tasks[2].cancel()
            await asyncio.wait([tasks.pop(2)])
        for task in tasks:
            await task
        seen["order"] = int(served != [name for name in came if name in served])

        # Any pool can be counted from outside: ask for one printer too many.
        takers = [asyncio.create_task(take()) for _ in range(count + 1)]
        for _ in range(5):
            await asyncio.sleep(0)
        seen["free"] = sum(taker.done() for taker in takers)
        for taker in takers:
            taker.cancel()
        faults.update(key for key in seen if seen[key] != expected.get(key, 0))
        return seen[asked]

    def expect(what: str, asked: str) -> None:
        # The first search sees every fault. Another is needed only to show one.
        if asked == "swallowed" or asked in faults:
            value = expected.get(asked, 0)
            log.every_schedule(what, partial(main, asked), value, tag=asked)

    expect(say("the number of cancellations that are lost"), "swallowed")
    expect(say("the number of times that `take` gives no printer"), "no printer")
    expect(say("the number of times that `take` gives a printer in use"), "wrong")
    expect(say("the number of printers that can be taken at the end"), "free")
    expect(say("the number of times that the order of arrival is broken"), "order")


def diagnose(miss: Miss) -> str | None:
    tag = miss.expected_tag if miss.kind == "differs" else None
    is_lost = miss.case[2] and (miss.kind == "deadlock" or tag == "free")
    # Behind a shield, a cancellation that comes first loses the printer too.
    if is_lost and not miss.source.mentions("give_back", "shield"):
        return say(
            "A printer did not reach the next customer. If `take` is cancelled just "
            "after its future got a printer, where does that printer go?"
        )
    if tag == "swallowed":
        return say("A cancelled `take` must raise, even if it was handed a printer.")
    if tag == "no printer":
        return say(
            "`take` gave something that is not a printer. Does it return one on every "
            "path? Do you pass on a future's `result()`, and not the future itself?"
        )
    if tag == "wrong":
        return say(
            "`take` must return a printer that nobody else has. Is a printer given "
            "back twice, or left in `free` while a customer has it?"
        )
    return None


PRINTER_POOL = Exercise(
    "printer_pool",
    code=CODE,
    stub=STUB,
    given={"asyncio": asyncio},
    cases={
        "one printer and three customers": (1, 3, 0),
        "two printers and three customers": (2, 3, 0),
        "one printer, Ada, and Bo who may leave": (1, 2, 1),
        "one printer, Ada, Bo who may leave, and Cy": (1, 3, 1),
        "one printer, Ada, Bo who may leave, Cy who leaves at once, and Di": (1, 4, 2),
        "one printer, Ada, Bo who may leave, Cy and Di": (1, 4, 1),
        "two printers, Ada, Bo, and Cy who may leave": (2, 3, 1),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Ada gives Bo's future its result. Before Bo runs, he is cancelled. What does "
        "his `await future` do, and where is the printer?",
        "Catch `CancelledError` in `take`. If the future was not cancelled, its "
        "`result()` is a printer that nobody will use.",
    ],
    why="""
    `give_back` can skip only a customer who has left already. One who leaves just
    afterwards has the printer in their future, and must pass it on. `give_back` does
    that, so the next waiter is woken too.
    """,
)
