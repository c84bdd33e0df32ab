"""Lesson 05's predictions."""

from typing import Any

from coro.course.authoring import Choice, Quiz
from coro.course.lessons.lesson05.built import Task


class SendingTask(Task):
    """The lesson's `Task` at the point where it never clears `send_value`."""

    def step(self) -> Any:
        value = self.send_value
        yielded = super().step()
        self.send_value = value
        return yielded


WHEN_IS_A_TASK_DONE = Quiz(
    "when_is_a_task_done",
    question="`BasicTask` is your first task class. What does this print?",
    program="""
    def two_parts():
        yield
        yield
        return "20 MB"

    task = BasicTask(1, two_parts())
    for _ in range(3):
        task.step()
        print(task.done)
    """,
    given={"BasicTask": Task},
    choices=[
        Choice(
            "False\nTrue\nTrue",
            "After two steps it is paused at its second `yield`. Nobody knows that "
            "only a `return` is left until it is resumed.",
        ),
        Choice(
            "False\nFalse\nTrue",
            "Two steps end at the two yields. The third runs from the second `yield` "
            "to the `return`.",
        ),
        Choice(
            "False\nFalse\nFalse",
            "Starting does not take an extra step. The first already runs to the first "
            "`yield`, so the third reaches the `return`.",
        ),
        Choice(
            "False\nFalse\nStopIteration",
            "`next` alone would raise it. But `step` catches it, and sets `done`.",
        ),
    ],
)

ONE_DEPOSIT = Quiz(
    "one_deposit",
    question="`SendingTask` is your second task class. What does this print?",
    program="""
    def account(days):
        balance = 0
        for _ in range(days):
            deposit = yield balance
            if deposit is not None:
                balance += deposit
        return balance

    task = SendingTask(1, account(3))
    print(task.step())
    task.send_value = 50
    print(task.step())
    print(task.step())
    """,
    given={"SendingTask": SendingTask},
    choices=[
        Choice(
            "0\n50\n50",
            "That is what it should print. But which line of `step` takes the 50 out "
            "of `send_value`?",
        ),
        Choice(
            "0\n0\n50",
            "The 50 is not a step late. It goes in at the start of step 2, and is in "
            "the balance that the same step yields.",
        ),
        Choice(
            "0\n50\n100",
            "Sending a value does not clear it. `send_value` is still 50 in step 3, "
            "so the deposit is made again.",
        ),
    ],
)
