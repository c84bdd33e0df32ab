"""Lesson 08: predictions about system calls."""

from coro.course.authoring import Choice, Quiz
from coro.course.lessons.lesson08.built import GIVEN

AFTER_A_FORK = Quiz(
    "who_runs_after_a_fork",
    program="""
    def child():
        print("child 1")
        yield
        print("child 2")

    def parent():
        yield Fork(child())
        print("parent")

    scheduler = Scheduler()
    scheduler.spawn(parent())
    scheduler.run()
    """,
    given=GIVEN,
    choices=[
        Choice(
            "parent\nchild 1\nchild 2",
            "That would need the parent to keep its turn. But a system call is a "
            "`yield`, and `step` queues the parent only after `handle` has queued the "
            "child.",
        ),
        Choice(
            "child 1\nchild 2\nparent",
            "A function call works that way. A fork does not wait: the child is one "
            "more task in the queue, and its `yield` gives the parent a turn.",
        ),
        Choice(
            "child 1\nparent\nchild 2",
            "`handle` queues the child, and then `step` queues the parent behind it. "
            "Then they take turns, and the child ends after its parent.",
        ),
        Choice(
            "child 1\nparent",
            "A child does not end with its parent. Once forked it is a task like any "
            "other, and `run` goes on until the queue is empty.",
        ),
    ],
)

KILLING_YOURSELF = Quiz(
    "killing_yourself",
    program="""
    def quitter():
        try:
            me = yield GetPid()
            killed = yield Kill(me)
            print("killed:", killed)
        finally:
            print("cleaning up")

    scheduler = Scheduler()
    scheduler.spawn(quitter())
    scheduler.run()
    """,
    given=GIVEN,
    choices=[
        Choice(
            "killed: True\ncleaning up",
            "`Kill` does answer `True`. But an answer arrives in the caller's next "
            "step, and this caller has none.",
        ),
        Choice(
            "cleaning up",
            "The generator is closed at the `yield` that made the call. Its `finally` "
            "runs, and the line after the `yield` never does.",
        ),
        Choice(
            "killed: False\ncleaning up",
            "The caller is out of the ready queue, but it is still in `tasks`, and "
            "that is where `Kill` looks.",
        ),
        Choice(
            "ValueError",
            "Python does refuse to close a generator that is running. But this one has "
            "yielded: it is the scheduler that runs `handle`.",
            label="ValueError: generator already executing",
        ),
    ],
)
