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
            yield coro.sleep(5)
            print("parent ends")
        except ValueError:
            print("parent caught it")

    scheduler = coro.Scheduler(clock=coro.TickClock())
    scheduler.spawn(parent())
    scheduler.run()
    """,
    choices=[
        Choice(
            "parent caught it",
            "An exception climbs the stack of its own task. A forked child has a stack "
            "of its own, and the parent's `try` is not on it.",
        ),
        Choice(
            "ValueError",
            "That is what the bare loop does. `coro` catches the error, ends the child "
            "alone, and goes on.",
        ),
        Choice(
            "parent ends\nValueError",
            "The error ends only the child. Nobody has received it by the time the "
            "tasks run out, so `run` raises it.",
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
            print("hung up")

    scheduler = coro.Scheduler()
    task = scheduler.spawn(upload())
    scheduler.step()
    scheduler.kill(task)  # as your Kill does
    scheduler.run()
    """,
    choices=[
        Choice(
            "failed\nhung up",
            "`Cancelled` is a `BaseException` but not an `Exception`, so that clause "
            "lets it pass.",
        ),
        Choice(
            "hung up",
            "`Cancelled` skips the rest of the `try` and passes `except Exception`. "
            "The task is still scheduled, so its `finally` can yield and go on.",
        ),
        Choice(
            "",
            "A killed task is not dropped. It gets turns until the exception has left "
            "it, however often its `finally` yields.",
        ),
        Choice(
            "hung up\nCancelled",
            "The clean-up does run. But a kill is not a failure, so `run` has nothing "
            "to report.",
        ),
    ],
)
