"""The predictions of lesson 11, on time."""

import time

import coro
from coro.course.authoring import Choice, Quiz

BLOCKING_SLEEP = Quiz(
    "two_naps",
    given={"coro": coro, "time": time},
    program="""
    def pause(name, seconds):
        time.sleep(seconds)
        print(name, "wakes")
        yield

    slow = pause("slow", 0.05)
    quick = pause("quick", 0.01)
    scheduler = coro.Scheduler()
    scheduler.spawn(slow)
    scheduler.spawn(quick)
    scheduler.run()
    """,
    choices=[
        Choice(
            "quick wakes\nslow wakes",
            "That needs the two waits to overlap. But `quick` cannot start until "
            "`slow` yields, and `time.sleep` is not a yield.",
        ),
        Choice(
            "slow wakes\nquick wakes",
            "`time.sleep` stops the one thread on which the scheduler and all its "
            "tasks run. `quick` starts its sleep only when `slow` has woken.",
        ),
        Choice(
            "RuntimeError",
            "The scheduler cannot object, because it is not running. It has called "
            "`send`, and knows nothing until that call comes back.",
            label="An error: a task may not call time.sleep",
        ),
    ],
)

SLEEPERS = Quiz(
    "three_sleepers",
    given={"coro": coro},
    program="""
    def download(name, seconds):
        yield coro.sleep(seconds)
        print(name, scheduler.now)

    scheduler = coro.Scheduler(clock=coro.TickClock(tick=0))
    scheduler.spawn(download("photo", 3))
    scheduler.spawn(download("logo", 2))
    scheduler.spawn(download("map", 3))
    scheduler.run()
    """,
    choices=[
        Choice(
            "photo 3\nlogo 5\nmap 8",
            "That is how `time.sleep` behaves. Here each task yields, so all three "
            "sleeps start at 0.",
        ),
        Choice(
            "photo 3\nlogo 3\nmap 3",
            "Sleepers do not wait in the ready queue, so `logo` does not wait for "
            "`photo`. The earliest deadline wakes first.",
        ),
        Choice(
            "logo 2\nmap 3\nphoto 3",
            "Nearly. But with equal deadlines the names do not matter. `photo` set its "
            "timer first, so it wakes first.",
        ),
        Choice(
            "logo 2\nphoto 3\nmap 3",
            "All three sleeps start at 0. They end by deadline, and with equal "
            "deadlines the task that asked first wakes first.",
        ),
    ],
)
