"""The predictions of lesson 11, on time."""

import time

import coro
from coro.course.authoring import Choice, Quiz

BLOCKING_SLEEP = Quiz(
    "two_naps",
    given={"coro": coro, "time": time},
    program="""
    def nap(name, seconds):
        time.sleep(seconds)
        print(name, "wakes")
        yield

    scheduler = coro.Scheduler()
    scheduler.spawn(nap("slow", 0.05))
    scheduler.spawn(nap("quick", 0.01))
    scheduler.run()
    """,
    choices=[
        Choice(
            "quick wakes\nslow wakes",
            "That needs the two naps to overlap. But `quick` cannot start until `slow` "
            "yields, and `time.sleep` is not a yield.",
        ),
        Choice(
            "slow wakes\nquick wakes",
            "`time.sleep` stops the one thread on which the scheduler and all its "
            "tasks run. The nap of `quick` begins only when that of `slow` is over.",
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
    def nap(name, seconds):
        yield coro.sleep(seconds)
        print(name, scheduler.now)

    scheduler = coro.Scheduler(clock=coro.TickClock(tick=0))
    scheduler.spawn(nap("tea", 3))
    scheduler.spawn(nap("toast", 2))
    scheduler.spawn(nap("egg", 3))
    scheduler.run()
    """,
    choices=[
        Choice(
            "tea 3\ntoast 5\negg 8",
            "That is how `time.sleep` behaves. Here each task yields, so all three "
            "sleeps start at 0.",
        ),
        Choice(
            "tea 3\ntoast 3\negg 3",
            "Sleepers do not wait in the ready queue, so `toast` is not stuck behind "
            "`tea`. The earliest deadline wakes first.",
        ),
        Choice(
            "toast 2\negg 3\ntea 3",
            "Nearly. But names play no part in a tie: the ticket does, and `tea` took "
            "its ticket first.",
        ),
        Choice(
            "toast 2\ntea 3\negg 3",
            "All three sleeps start at 0. They end by deadline, and the tie goes to "
            "the task that asked first.",
        ),
    ],
)
