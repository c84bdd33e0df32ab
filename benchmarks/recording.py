"""The cost of recording an asyncio program, beside viztracer's.

uv run --group bench benchmarks/recording.py
"""

import asyncio
import gc
import platform
import time

from viztracer import VizTracer

from coro import aio

REPEATS = 9
TASKS, STEPS = 100, 10_000


async def counter(name, rounds):
    total = 0
    for page in range(rounds):
        total += page
        await asyncio.sleep(0)


async def counters():
    rounds = STEPS // TASKS - 1
    await asyncio.gather(*(counter(f"task {n}", rounds) for n in range(TASKS)))


async def consumer(jobs, results):
    while True:
        job = await jobs.get()
        results.append(job)
        jobs.task_done()


async def pipeline():
    jobs, results = asyncio.Queue(1), []
    worker = asyncio.create_task(consumer(jobs, results))
    for job in range(STEPS // 2):
        await jobs.put(job)
    await jobs.join()
    worker.cancel()


def viztracer(main, parse=True):
    tracer = VizTracer(verbose=0, log_async=True, register_global=False)
    tracer.start()
    asyncio.run(main())
    tracer.stop()
    if parse:
        tracer.parse()


def record(main):
    trace = aio.record(main(), max_steps=2 * STEPS)
    assert trace.outcome == "finished" and len(trace.steps) >= STEPS


WAYS = {
    "Plain": lambda main: asyncio.run(main()),
    "`aio.record`": record,
    "viztracer": viztracer,
    "viztracer, unread": lambda main: viztracer(main, parse=False),
}


def seconds(way, main):
    gc.collect()
    start = time.process_time()
    way(main)
    return time.process_time() - start


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}\n")
    print(f"| Program | {' | '.join(WAYS)} | Record over viztracer |")
    print("|---" * (len(WAYS) + 2) + "|")
    for main in counters, pipeline:
        runs = [[seconds(way, main) for way in WAYS.values()] for _ in range(REPEATS)]
        best = [min(times) for times in zip(*runs, strict=True)]
        cells = " | ".join(f"{taken:.3f} s" for taken in best)
        print(f"| {main.__name__} | {cells} | {best[1] / best[2]:.2f} |")
