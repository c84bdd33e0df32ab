"""Lesson 14: who gets a released lock, and how far a producer can run ahead."""

import coro
from coro.course.authoring import Choice, Quiz

HANDING_OVER = Quiz(
    "who_gets_the_lock",
    program="""
    def speaker(name, lock):
        for _ in range(2):
            yield from lock.acquire()
            print(name, end=" ")
            yield
            lock.release()

    lock = coro.Lock()
    scheduler = coro.Scheduler()
    scheduler.spawn(speaker("Ada", lock))
    scheduler.spawn(speaker("Bo", lock))
    scheduler.run()
    """,
    given={"coro": coro},
    question="Ada releases the lock and asks for it again in the same step. "
    "What is printed?",
    choices=[
        Choice(
            "Ada Ada Bo Bo",
            "That would happen if `release` left the lock free until Bo's next turn. "
            "Then Ada could keep him out for as long as she liked.",
        ),
        Choice(
            "Ada Bo Ada Bo",
            "`release` hands the lock directly to Bo, who is waiting. It is his "
            "before he has run, so Ada must wait behind him.",
        ),
        Choice(
            "Ada\nDeadlock",
            "A `yield` does not release the lock, but Ada is still ready. She gets "
            "another turn and releases it then.",
            label="Ada, and then a Deadlock",
        ),
    ],
)

RUNNING_AHEAD = Quiz(
    "nobody_gets",
    program="""
    def downloader(channel):
        for photo in range(1, 5):
            yield from channel.put(photo)
            print("put", photo)

    scheduler = coro.Scheduler()
    scheduler.spawn(downloader(coro.Channel(capacity=2)))
    scheduler.run()
    """,
    given={"coro": coro},
    question="Nobody ever calls `get`. What is printed?",
    choices=[
        Choice(
            "put 1\nput 2\nput 3\nput 4",
            "A list would take all four. A channel never grows past its capacity, and "
            "never drops an item to make room.",
        ),
        Choice(
            "Deadlock",
            "`put` waits for room, not for a consumer. There is room for two items.",
        ),
        Choice(
            "put 1\nput 2\nDeadlock",
            "Two items fit. The third `put` blocks until there is room, and with no "
            "task left to make room, the scheduler raises `Deadlock`.",
        ),
        Choice(
            "put 1\nput 2\nput 3\nDeadlock",
            "The third `put` is where the task blocks, so it never reaches the `print` "
            "after it.",
        ),
    ],
)
