"""The search beside frontrun. Run: uv run --group bench benchmarks/schedules.py"""

import asyncio
import gc
import platform
import resource
import time
from contextlib import nullcontext
from functools import partial
from itertools import count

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
    try:
        found = aio.verify(program(locked), max_schedules=100_000, max_seconds=600)
    except AssertionError:
        return "found"
    return f"{'passed' if found.complete else 'undecided'}, {found.schedules:,} runs"


def with_frontrun(locked, **options):
    search = frontrun.explore(
        setup=lambda: Counter(locked),
        workers=Counter.add,
        count=WORKERS,
        invariant=lambda counter: counter.value == WORKERS,
        **options,
    )
    result = asyncio.run(search)
    if result.property_holds is False:
        return "found"
    verdict = "passed" if result.property_holds else "undecided"
    return f"{verdict}, {result.num_explored:,} runs"


SEARCHES = {
    "`aio.verify`": with_coro,
    "frontrun": with_frontrun,
    'frontrun, `clock="virtual"`': partial(with_frontrun, clock="virtual"),
}


def compare(title, locked, rounds):
    """They take turns, and each has its best CPU time."""
    times, verdicts = {name: [] for name in SEARCHES}, {}
    for _ in range(rounds):
        for name, search in SEARCHES.items():
            gc.collect()
            start = time.process_time()
            verdicts[name] = search(locked)
            times[name].append(time.process_time() - start)
    ours = min(times["`aio.verify`"])
    for name, verdict in verdicts.items():
        best = min(times[name])
        print(f"| {title} | {name} | {verdict} | {best:.3f} | {ours / best:.2f} |")


def watch_memory(schedules, every):
    """Print the peak of the process as one search goes on. Linux counts it in kB."""
    runs, peaks, seven = count(1), {}, program(True, workers=7)

    def main():
        if (run := next(runs)) % every == 0:
            peaks[run] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return seven()

    aio.explore(main, schedules)
    print("| Schedules so far | Peak memory |\n|---|---|")
    for run, peak in peaks.items():
        print(f"| {run:,} | {peak / 1000:.1f} MB |")


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}\n")
    watch_memory(60_000, every=5_000)  # first, before frontrun raises the peak
    print("\n| Search | Tool | Result | CPU seconds | Ours over its |")
    print("|---" * 5 + "|")
    compare("No lock", locked=False, rounds=5)
    compare("A lock", locked=True, rounds=1)
