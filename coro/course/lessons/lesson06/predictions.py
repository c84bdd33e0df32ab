"""Lesson 06's predictions."""

from coro.course.authoring import Choice, Quiz
from coro.course.lessons.lesson06.built import Scheduler

SPAWN_THEN_RUN = Quiz(
    "spawn_then_run",
    program="""
    def say(words):
        for word in words:
            print(word)
            yield

    scheduler = Scheduler()
    scheduler.spawn(say(["a1", "a2", "a3"]))
    scheduler.spawn(say(["b1"]))
    print("go")
    scheduler.run()
    """,
    given={"Scheduler": Scheduler},
    choices=[
        Choice(
            "a1\nb1\ngo\na2\na3",
            "`spawn` only puts a task in the queue. It takes no step.",
        ),
        Choice(
            "go\na1\nb1\na2\na3",
            "Nothing runs before `run`. Then the two take turns, and when the second "
            "has ended, the first goes on alone.",
        ),
        Choice(
            "go\na1\na2\na3\nb1",
            "After `a1` the first task yields, and goes to the back of the queue, "
            "behind the second.",
        ),
        Choice(
            "go\na1\nb1\na2",
            "One task's end does not stop the scheduler. `run` goes on until the queue "
            "is empty.",
        ),
    ],
)

A_LONG_STEP = Quiz(
    "a_long_step",
    program="""
    def clock():
        for _ in range(3):
            print("tick")
            yield

    def worker():
        for _ in range(2):
            print("work")
        yield

    scheduler = Scheduler()
    scheduler.spawn(clock())
    scheduler.spawn(worker())
    scheduler.run()
    """,
    given={"Scheduler": Scheduler},
    choices=[
        Choice(
            "tick\nwork\nwork\ntick\ntick",
            "The worker's `yield` is outside its loop, so the whole loop is one step. "
            "The clock waits, however long that takes.",
        ),
        Choice(
            "tick\nwork\ntick\nwork\ntick",
            "The scheduler cannot interrupt a task, at the end of a loop or anywhere "
            "else. Where is the worker's `yield`?",
        ),
        Choice(
            "tick\ntick\ntick\nwork\nwork",
            "The clock yields after its first tick, and the worker is next in the "
            "queue. The scheduler cannot know that it will be slow.",
        ),
    ],
)
