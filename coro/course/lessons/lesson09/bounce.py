"""A trampoline that delivers stale values."""

from types import GeneratorType
from typing import Any

from coro.course.authoring import Exercise, Log
from coro.course.lessons.lesson09.call_plans import Plan, diagnose_stack, drive, follow


def probe(answer: Any, plan: Plan, log: Log) -> None:
    drive(answer(follow(plan, 1, log)), log)


BOUNCE = Exercise(
    "bounce",
    code="""
    def bounce(generator):
        callers = []
        value = None
        while True:
            try:
                yielded = generator.send(value)
            except StopIteration as stop:
                if not callers:
                    return stop.value
                generator = callers.pop()
                value = stop.value
                continue
            if isinstance(yielded, GeneratorType):
                callers.append(generator)
                generator = yielded
                value = None
            else:
                value = yield yielded
    """,
    stub="""
    def bounce(generator):
        callers = []
        value = None
        while True:
            try:
                yielded = generator.send(value)
            except StopIteration as stop:
                if not callers:
                    return stop.value
                generator = callers.pop()
                continue
            if isinstance(yielded, GeneratorType):
                callers.append(generator)
                generator = yielded
            else:
                value = yield yielded
    """,
    given={"GeneratorType": GeneratorType},
    cases={
        "a generator that makes one system call": ["ask"],
        "a call, whose callee returns at once": [[]],
        "a call, whose callee makes a system call": [["ask"]],
        "a system call, and then a call": ["ask", []],
        "two calls in a row, the second three deep": [[], ["ask", ["ask"]], "ask"],
        "a callee that makes a system call, and returns `None`": [["ask", "leave"]],
    },
    probe=probe,
    diagnose=diagnose_stack,
    hints=[
        "There are three ways back to the start of the loop. For each, ask what "
        "`value` holds, and which generator will be sent it.",
        "After a return, the caller needs the result. After a call, the callee is new.",
    ],
    why="""
    `value` is a message for one generator, so it must change whenever `generator` does.
    After a return it is the callee's result, and after a call it is `None`. If it does
    not change, an earlier answer is sent a second time. A `send_value` that is never
    cleared has the same fault.
    """,
)
