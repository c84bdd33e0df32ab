"""Lesson 00: a first prediction."""

from coro import Scheduler
from coro.course.authoring import Choice, Quiz

TEA_AND_SOUP = Quiz(
    "tea_and_soup",
    program="""
    def make(dish, jobs):
        for job in jobs:
            print(job, dish)
            yield

    scheduler = Scheduler()
    scheduler.spawn(make("soup", ["chop", "boil", "serve"]))
    scheduler.spawn(make("tea", ["pour"]))
    scheduler.run()
    """,
    given={"Scheduler": Scheduler},
    choices=[
        Choice(
            "chop soup\nboil soup\nserve soup\npour tea",
            "Two ordinary calls would print this. But the soup gives up its turn at "
            "each `yield`, and the tea is next in the queue.",
        ),
        Choice(
            "chop soup\npour tea",
            "The end of one task does not end the others. The scheduler goes on for as "
            "long as any task is left.",
        ),
        Choice(
            "chop soup\npour tea\nboil soup\nserve soup",
            "They take turns until the tea has finished. After that the soup is alone "
            "in the queue, and gets every turn.",
        ),
        Choice(
            "chop soup\npour tea\nchop soup\npour tea",
            "A task does not start again on each turn. It goes on from its `yield`, "
            "with its loop just where it was.",
        ),
    ],
)
