"""Lesson 10: predictions about `yield from`."""

import coro
from coro.course.authoring import Choice, Quiz

YIELDED_OR_RETURNED = Quiz(
    "yielded_or_returned",
    program="""
    def inner():
        yield 1
        return 2

    def outer():
        got = yield from inner()
        yield got * 10

    print(list(outer()))
    """,
    choices=[
        Choice(
            "[1, 20]",
            "What `inner` yields goes straight out, and `outer` never sees it. What it "
            "returns goes to `outer`, and `list` never sees that.",
        ),
        Choice(
            "[1, 2, 20]",
            "A returned value is not one last yield. It goes only to the caller, as "
            "the value of `yield from`.",
        ),
        Choice(
            "[1, 10]",
            "`got` is not the last value yielded. It is what `inner` returns.",
        ),
        Choice(
            "[20]",
            "`yield from` does not hide what `inner` yields. Each `yield` pauses "
            "`outer` too, and the value comes out.",
        ),
    ],
)

CALL_AND_TURN = Quiz(
    "does_a_call_end_the_turn",
    program="""
    def load(name):
        if name == "page":
            yield
        print(name)

    def browser():
        yield from load("logo")
        yield from load("page")

    def clock():
        print("tick")
        yield

    scheduler = coro.Scheduler()
    scheduler.spawn(browser())
    scheduler.spawn(clock())
    scheduler.run()
    """,
    given={"coro": coro},
    choices=[
        Choice(
            "tick\nlogo\npage",
            "`yield from` yields nothing of its own. The first `load` reaches no "
            "`yield`, so `browser` still has the turn when it prints.",
        ),
        Choice(
            "logo\npage\ntick",
            "A callee's `yield` pauses the whole task. The second `load` reaches one "
            "before it prints, and `clock` gets its turn.",
        ),
        Choice(
            "logo\ntick\npage",
            "The first call runs to its end without a pause, like any function. The "
            "turn ends only at the bare `yield` in the second.",
        ),
    ],
)
