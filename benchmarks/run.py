"""Compare coro with the real loops. Run: uv run --group bench benchmarks/run.py"""

import gc
import platform
import time
import tracemalloc

import echo
import scaling
import workloads

from coro import Scheduler
from coro.observe import explore, record
from coro.views.timeline import png, timeline

LOOPS = ["bare", "coro", "asyncio", "uvloop", "Trio", "SimPy"]
REPEATS = 5


def seconds(function):
    gc.collect()
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def best(work):
    """The best time of each entry. They take turns, so a slow spell hits them all."""
    rounds = [
        {name: seconds(each) for name, each in work.items()} for _ in range(REPEATS)
    ]
    return {name: min(times[name] for times in rounds) for name in work}


def bytes_for_each_task(function):
    gc.collect()
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / workloads.MANY


def row(title, figures, asyncio_figure):
    ratios = (
        f"{figures[name] / figures['asyncio']:.2f}" if name in figures else "–"
        for name in LOOPS
    )
    print(f"| {title} | {' | '.join(ratios)} | {asyncio_figure} |", flush=True)


def against_other_loops():
    print(f"| Work, as a multiple of asyncio | {' | '.join(LOOPS)} | asyncio itself |")
    print("|---" * (len(LOOPS) + 2) + "|")
    timed = workloads.TIMED | {"Echo: 100 clients, 30,000 messages": echo.work()}
    for title, work in timed.items():
        times = best(work)
        row(title, times, f"{times['asyncio']:.2f} s")
    work = workloads.yielders(workloads.MANY, 1)
    sizes = {name: bytes_for_each_task(each) for name, each in work.items()}
    row("Memory for each task", sizes, f"{sizes['asyncio']:,.0f} bytes")


def growth():
    print("\n| Cost of each, at 100,000 tasks over 10,000 | Ratio |\n|---|---|")
    for title, prepare in scaling.WORK.items():
        small, large = (
            min(seconds(prepare(tasks)) for _ in range(REPEATS)) / tasks
            for tasks in (10_000, 100_000)
        )
        print(f"| {title} | {large / small:.2f} |", flush=True)


def observing():
    def task(yields):
        for page in range(yields):
            yield f"page {page}"

    def fill(scheduler, tasks, yields):
        for _ in range(tasks):
            scheduler.spawn(task(yields))

    def loaded():
        scheduler = Scheduler()
        fill(scheduler, 100, 99)
        return scheduler

    trace = record(loaded())
    times = best(
        {
            "The run itself: 100 tasks, 10,000 steps": lambda: loaded().run(),
            "`record` of it": lambda: record(loaded()),
            "`timeline` of it, as a PNG": lambda: png(timeline(trace)),
            "`explore`, 34,650 schedules": lambda: explore(lambda s: fill(s, 3, 3)),
        }
    )
    print("\n| Observing | Seconds | Times the run itself |\n|---|---|---|")
    base = next(iter(times.values()))
    for title, taken in times.items():
        print(f"| {title} | {taken:.3f} | {taken / base:.0f} |")


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}\n")
    against_other_loops()
    growth()
    observing()
