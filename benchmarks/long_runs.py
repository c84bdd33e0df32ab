"""Memory over a million tasks or timeouts. Run: python benchmarks/long_runs.py"""

import tracemalloc

from coro import Scheduler, fork, sleep, timeout

MILLION = 1_000_000


def brief():
    yield


def kilobytes_in_use(request):
    """Memory after each fifth of a million requests."""

    def server():
        for _ in range(5):
            for _ in range(MILLION // 5):
                yield from request()
            marks.append(tracemalloc.get_traced_memory()[0] // 1000)
        scheduler.kill(neighbour)

    marks = []
    scheduler = Scheduler()
    # Its earlier deadline keeps the cancelled timeouts from the top of the heap.
    neighbour = scheduler.spawn(sleep(3000))
    scheduler.spawn(server())
    tracemalloc.start()
    scheduler.run()
    tracemalloc.stop()
    return marks


def main():
    print("kB in use after each 200,000:")
    print("  forks   ", kilobytes_in_use(lambda: fork(brief())))
    print("  timeouts", kilobytes_in_use(lambda: timeout(3600, brief())))
    scheduler = Scheduler()
    tasks = [scheduler.spawn(brief()) for _ in range(MILLION)]
    scheduler.run()
    print(
        f"{sum(task.state == 'done' for task in tasks):,} tasks at once ran to the end"
    )


if __name__ == "__main__":
    main()
