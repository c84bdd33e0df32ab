"""The same work, written for each event loop.

Each function does the whole of its work, start-up included, and is timed from outside.
A loop that has no way to do some work has no entry for it.
"""

import asyncio
import sys
from collections import deque

import simpy
import trio

import coro

SWITCH_TASKS, SWITCH_YIELDS = 100, 1_000
MANY = 100_000
NAP = 0.001


def bare_loop(generators):
    ready = deque(generators)
    while ready:
        generator = ready.popleft()
        try:
            next(generator)
        except StopIteration:
            continue
        ready.append(generator)


def coro_loop(generators):
    scheduler = coro.Scheduler()
    for generator in generators:
        scheduler.spawn(generator)
    scheduler.run()


def asyncio_loop(run, functions):
    async def main():
        tasks = [asyncio.create_task(function()) for function in functions]
        for task in tasks:
            await task

    run(main())


def trio_loop(functions):
    async def main():
        async with trio.open_nursery() as nursery:
            for function in functions:
                nursery.start_soon(function)

    trio.run(main)


def simpy_loop(processes):
    environment = simpy.Environment()
    for process in processes(environment):
        environment.process(process)
    environment.run()


ASYNCIO_RUNNERS = {"asyncio": asyncio.run}
if sys.platform != "win32":
    import uvloop

    ASYNCIO_RUNNERS["uvloop"] = uvloop.run


def yielders(tasks, yields, seconds=0):
    """Tasks that each give up the turn, or sleep, `yields` times."""

    def plain():
        for _ in range(yields):
            yield

    def sleeping():
        for _ in range(yields):
            yield coro.sleep(seconds)

    def native(sleep):
        async def task():
            for _ in range(yields):
                await sleep(seconds)

        return [task] * tasks

    def process(environment):
        for _ in range(yields):
            yield environment.timeout(seconds)

    ours = sleeping if seconds else plain
    work = {
        "coro": lambda: coro_loop(ours() for _ in range(tasks)),
        "Trio": lambda: trio_loop(native(trio.sleep)),
        "SimPy": lambda: simpy_loop(lambda env: (process(env) for _ in range(tasks))),
    }
    for name, run in ASYNCIO_RUNNERS.items():
        work[name] = lambda run=run: asyncio_loop(run, native(asyncio.sleep))
    if not seconds:
        work["bare"] = lambda: bare_loop(plain() for _ in range(tasks))
    return work


def ping_pong(rounds=MANY // 2):
    """Two tasks pass a ball to and fro through two channels that hold one item."""

    def player(first, second):
        for _ in range(rounds):
            yield first()
            yield second()

    def players(there, back):
        yield player(lambda: there.put(0), back.get)
        yield player(there.get, lambda: back.put(0))

    def native(put_there, get_there, put_back, get_back):
        async def ping():
            for _ in range(rounds):
                await put_there(0)
                await get_back()

        async def pong():
            for _ in range(rounds):
                await get_there()
                await put_back(0)

        return ping, pong

    def on_asyncio(run):
        there, back = asyncio.Queue(1), asyncio.Queue(1)
        asyncio_loop(run, native(there.put, there.get, back.put, back.get))

    def on_trio():
        (a, b), (c, d) = trio.open_memory_channel(1), trio.open_memory_channel(1)
        trio_loop(native(a.send, b.receive, c.send, d.receive))

    work = {
        "coro": lambda: coro_loop(players(coro.Channel(), coro.Channel())),
        "Trio": on_trio,
        "SimPy": lambda: simpy_loop(
            lambda env: players(simpy.Store(env, 1), simpy.Store(env, 1))
        ),
    }
    for name, run in ASYNCIO_RUNNERS.items():
        work[name] = lambda run=run: on_asyncio(run)
    return work


TIMED = {
    "Switch: 100 tasks of 1,000 yields": yielders(SWITCH_TASKS, SWITCH_YIELDS),
    "Spawn and finish 100,000 tasks": yielders(MANY, 0),
    "100,000 sleepers": yielders(MANY, 1, NAP),
    "Channel ping-pong, 50,000 rounds": ping_pong(),
}
