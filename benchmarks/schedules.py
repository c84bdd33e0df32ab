"""The search beside frontrun. Run: uv run --group bench benchmarks/schedules.py"""

import asyncio
import gc
import platform
import time
import tracemalloc
from contextlib import nullcontext

import frontrun

from coro import aio

WORKERS = 5


class Counter:
    def __init__(self, locked):
        self.value, self.lock = 0, asyncio.Lock() if locked else nullcontext()

    async def add(self):
        await asyncio.sleep(0.01)
        async with self.lock:
            value = self.value
            await asyncio.sleep(0.01)
            self.value = value + 1


def program(locked, workers=WORKERS):
    async def main():
        counter = Counter(locked)
        await asyncio.gather(*(counter.add() for _ in range(workers)))
        assert counter.value == workers

    return main


def with_coro(locked):
    """Whether it found the lost update, and how many schedules it took if it did not."""
    try:
        found = aio.verify(program(locked), max_schedules=100_000, max_seconds=600)
    except AssertionError:
        return True, None
    assert found.complete
    return False, found.schedules


def with_frontrun(locked):
    async def search():
        return await frontrun.explore(
            setup=lambda: Counter(locked),
            workers=Counter.add,
            count=WORKERS,
            invariant=lambda counter: counter.value == WORKERS,
        )

    result = asyncio.run(search())
    return not result.property_holds, result.num_explored


def compare(title, locked, rounds):
    """The two take turns, and each has its best CPU time."""
    times, runs = {with_coro: [], with_frontrun: []}, {}
    for _ in range(rounds):
        for search in times:
            gc.collect()
            start = time.process_time()
            found, runs[search] = search(locked)
            times[search].append(time.process_time() - start)
            assert found != locked
    cells = [
        f"{min(times[each]):.3f} s" + (f", {runs[each]:,} runs" if locked else "")
        for each in times
    ]
    ratio = min(times[with_coro]) / min(times[with_frontrun])
    print(f"| {title} | {' | '.join(cells)} | {ratio:.2f} |", flush=True)


def peak_megabytes(schedules):
    tracemalloc.start()
    aio.explore(program(True, workers=7), schedules)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}\n")
    print("| CPU time | `aio.verify` | frontrun | Ratio |\n|---|---|---|---|")
    compare("To the first lost update", locked=False, rounds=5)
    compare("With a lock, to the end of the search", locked=True, rounds=1)
    print("\n| Schedules | Peak memory |\n|---|---|")
    for schedules in 4_000, 40_000:
        print(f"| {schedules:,} | {peak_megabytes(schedules):.1f} MB |", flush=True)
