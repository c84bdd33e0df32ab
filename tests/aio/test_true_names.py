"""A wait is named as the task's own line would name it, and numbers match objects."""

import asyncio
from dataclasses import dataclass, field

from asyncio_stories import simulated, waits
from small_tasks import scheduler_with

from coro import Channel
from coro.observe import record


def cards(trace, task):
    """The locals of the task's innermost frame, after its last step."""
    last = [step for step in trace.steps if step.task == task][-1]
    return dict(last.stack.frames[-1].locals)


def panes(trace):
    return {each.name: each.owner for step in trace.steps for each in step.resources}


@dataclass
class Account:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Bank:
    def __init__(self):
        self.accounts = {"ada": Account(), "bo": Account()}

    async def transfer(self, src, dst):
        a, b = self.accounts[src], self.accounts[dst]
        async with a.lock:
            await asyncio.sleep(1)
            async with b.lock:
                pass


def test_each_of_two_transfers_waits_for_its_own_b():
    async def main():
        transfer = Bank().transfer
        await asyncio.gather(transfer("ada", "bo"), transfer("bo", "ada"))

    trace = simulated(main())
    assert waits(trace, 2)[-1] == "lock `b.lock` (`#2`)"
    assert waits(trace, 3)[-1] == "lock `b.lock` (`#1`)"
    assert cards(trace, 2)["b"] == cards(trace, 3)["a"] == "Account(lock=<Lock #2>)"
    assert panes(trace) == {"lock #1": 2, "lock #2": 3}


def test_each_stage_of_a_pipeline_waits_for_its_own_inbox():
    async def stage(inbox, outbox):
        await outbox.put(await inbox.get())

    async def main():
        inbox = asyncio.Queue()
        for _ in range(2):
            outbox = asyncio.Queue()
            asyncio.create_task(stage(inbox, outbox))
            inbox = outbox
        await outbox.get()

    trace = simulated(main())
    for task in 2, 3:
        number = cards(trace, task)["inbox"].removeprefix("<Queue ").removesuffix(">")
        assert waits(trace, task) == [f"an item from queue `inbox` (`{number}`)"]
    assert cards(trace, 2)["outbox"] == cards(trace, 3)["inbox"]
    assert cards(trace, 2)["inbox"] != cards(trace, 3)["inbox"]


def test_so_does_each_stage_on_coros_scheduler():
    def stage(inbox, outbox):
        yield from outbox.put((yield from inbox.get()))

    def source(outbox):
        yield from outbox.put(1)

    first, second, third = Channel(), Channel(), Channel()
    tasks = source(first), stage(first, second), stage(third, first)
    trace = record(scheduler_with(*tasks, stage(first, third)))
    assert waits(trace, 4) == ["an item from channel `inbox` (`#1`)"]
    assert cards(trace, 3) == {"inbox": "<Channel #3>", "outbox": "<Channel #1>"}


def test_a_callers_name_for_a_future_is_not_used_at_the_callees_line():
    async def answer(reply, replies):
        await replies[0]

    async def main():
        reply = asyncio.Future()
        await answer(None, [reply])

    assert waits(simulated(main())) == ["future `replies[0]`"]


def test_a_librarys_task_holds_the_lock_that_it_takes():
    names = {"asyncio": asyncio}
    source = "async def hold(lock):\n await lock.acquire()\n await asyncio.Future()"
    exec(compile(source, "/site-packages/library.py", "exec"), names)

    async def main():
        door = asyncio.Lock()
        async with door:
            pass
        asyncio.create_task(names["hold"](door))
        await asyncio.sleep(1)
        await door.acquire()

    assert "lock `door`, held by `hold`" in simulated(main()).problem
