"""The predictions of lesson 12, on errors and cancellation."""

import coro
from coro.course.authoring import Choice, Quiz

CHILD_CRASHES = Quiz(
    "a_child_crashes",
    given={"coro": coro},
    question="Nobody waits for the child. What does this program print?",
    program="""
    def child():
        yield
        raise ValueError

    def parent():
        try:
            yield coro.fork(child())
            yield
            print("parent ends")
        except ValueError:
            print("caught it")

    scheduler = coro.Scheduler()
    scheduler.spawn(parent())
    scheduler.run()
    """,
    choices=[
        Choice(
            "caught it",
            "An exception goes down its own task's stack. A forked child has a stack "
            "of its own, and the parent's `try` is not on it.",
        ),
        Choice(
            "ValueError",
            "The plain loop does that. `coro` catches the error, ends the child "
            "alone, and goes on.",
        ),
        Choice(
            "parent ends\nValueError",
            "The error ends only the child. Nobody has received it when the last "
            "task ends, so `run` raises it.",
        ),
        Choice(
            "parent ends",
            "Then a program could fail and look as if it had worked. An error that no "
            "task receives is kept, not dropped.",
        ),
    ],
)

KILLED_IN_A_TRY = Quiz(
    "killed_in_a_try",
    given={"coro": coro},
    program="""
    def upload():
        try:
            yield
            print("sent")
        except Exception:
            print("failed")
        finally:
            yield
            print("closed")

    scheduler = coro.Scheduler()
    task = scheduler.spawn(upload())
    scheduler.step()
    scheduler.kill(task)
    scheduler.run()
    """,
    choices=[
        Choice(
            "failed\nclosed",
            "`Cancelled` is a `BaseException` but not an `Exception`, so that clause "
            "lets it pass.",
        ),
        Choice(
            "closed",
            "`Cancelled` skips the rest of the `try` and passes `except Exception`. "
            "The task is still scheduled, so its `finally` can yield and go on.",
        ),
        Choice(
            "",
            "A killed task is not dropped. It gets turns until the exception has left "
            "it, however often its `finally` yields.",
        ),
        Choice(
            "closed\nCancelled",
            "The clean-up does run. But a kill is not a failure, so `run` has nothing "
            "to report.",
        ),
    ],
)
