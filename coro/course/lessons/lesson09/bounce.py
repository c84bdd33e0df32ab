"""A trampoline that delivers stale values."""

from types import GeneratorType
from typing import Any

from coro.course.authoring import Exercise, Log
from coro.course.lessons.lesson09.call_plans import Plan, diagnose_values, drive, follow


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
    },
    probe=probe,
    diagnose=diagnose_values,
    hints=[
        "There are three ways back to the top of the loop. On each, ask what `value` "
        "holds, and who is about to be sent it.",
        "After a return, the caller needs the result. After a call, the callee is new.",
    ],
    why="""
    `value` is a message for one particular generator, so it must change whenever
    `generator` does. After a return it is the callee's result, and after a call it is
    `None`. Left alone, it delivers some earlier answer a second time, just as a
    `send_value` does that is never cleared.
    """,
)
