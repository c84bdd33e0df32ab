"""Lesson 00's first stepper. Its program is here so that it fits the first screen."""

from coro.course.checker.source import execute
from coro.views import Stepper

# As text, the stepper shows it just as the lesson's later cell does, line numbers too.
PROGRAM = """\
from coro import Scheduler


def cook(dish):
    for job in ["wash", "boil", "serve"]:
        print(job, dish)
        yield


scheduler = Scheduler()
scheduler.spawn(cook("rice"), name="rice")
scheduler.spawn(cook("beans"), name="beans")
"""


def two_dishes() -> Stepper:
    """A stepper of two tasks that take turns."""
    scheduler = execute(PROGRAM, "two dishes", {})["scheduler"]
    return Stepper(scheduler, on_slides="code tasks ready output")
