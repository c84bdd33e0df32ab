"""Lesson 09: predictions about generators that call generators."""

import coro
from coro.course.authoring import Choice, Quiz
from coro.course.lessons.lesson09.built import simple_trampoline

NESTED_CALL = Quiz(
    "a_nested_call",
    program="""
    def download(name):
        print("downloading", name)
        yield
        print("saved", name)

    def backup():
        download("photos")
        yield
        print("backup done")

    scheduler = coro.Scheduler()
    scheduler.spawn(backup())
    scheduler.run()
    """,
    given={"coro": coro},
    choices=[
        Choice(
            "downloading photos\nsaved photos\nbackup done",
            "That is what the author meant, and what an ordinary function would do. "
            "But `download` has a `yield` in it, so calling it runs none of it.",
        ),
        Choice(
            "downloading photos\nbackup done",
            "A call does not run a generator up to its first `yield`. Only `next` or "
            "`send` does that.",
        ),
        Choice(
            "downloading photos\nbackup done\nsaved photos",
            "A call is not a fork. The scheduler never hears of this generator, so it "
            "gives it no turns.",
        ),
        Choice(
            "backup done",
            "The call builds a generator, and the line throws it away.",
        ),
    ],
)

CALLEE_RAISES = Quiz(
    "the_callee_raises",
    program="""
    def connect():
        yield
        raise ConnectionError

    def upload():
        try:
            yield connect()
        except ConnectionError:
            print("will try tomorrow")
        print("upload ends")

    list(simple_trampoline(upload()))  # runs it to its end
    """,
    given={"simple_trampoline": simple_trampoline},
    choices=[
        Choice(
            "will try tomorrow\nupload ends",
            "It should, but `connect` does not run inside that `try`. It is the "
            "trampoline that resumes it, while `upload` is paused.",
        ),
        Choice(
            "ConnectionError",
            "The exception comes out of the trampoline's `send`, where only "
            "`StopIteration` is caught. So it ends the trampoline too.",
            label="Nothing: ConnectionError comes out",
        ),
        Choice(
            "upload ends",
            "The trampoline goes back to the caller only when the callee has a result. "
            "It does not hide other exceptions.",
        ),
    ],
)
