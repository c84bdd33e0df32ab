"""`yield from`, written out."""

import ast
import inspect
from collections.abc import Generator
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons import clues
from coro.course.lessons.basics import Halt
from coro.course.lessons.slips import NEEDS_YIELD

CODE = """
def delegate(inner):
    resume, argument = inner.send, None
    while True:
        try:
            value = resume(argument)
        except StopIteration as stop:
            return stop.value
        try:
            resume, argument = inner.send, (yield value)
        except GeneratorExit:
            inner.close()
            raise
        except BaseException as error:
            resume, argument = inner.throw, error
"""


def worker(yields: int, log: Log) -> Generator[int, Any, str]:
    for turn in range(1, yields + 1):
        try:
            sent = yield 10 * turn
            log.value(say("what `inner` receives at its yield"), sent, tag="sent")
            if sent == "fail":
                raise ValueError(sent)
        except (KeyError, Halt) as error:
            log.event(say("`inner` caught {error}", error=quote(error)), tag="caught")
        except GeneratorExit:
            log.event(say("`inner` was closed"))
            raise
    return f"{yields} done" if yields else ""


def probe(answer: Any, case: tuple[int, list[Any]] | None, log: Log) -> None:
    if case is None:
        item = (number for number in [1])
        outer = answer(each for each in [item, None])
        log.require(
            next(outer, None) is item,
            say("For `yield from`, a yielded generator is only a value. Pass it out."),
        )
        log.step(say("the second `next`"), next, outer)
        return
    yields, moves = case
    inner = worker(yields, log)
    outer = answer(inner)
    log.require(inspect.isgenerator(outer) and outer is not inner, NEEDS_YIELD)
    log.step(say("the first `next`"), next, outer)
    log.require(not outer.gi_yieldfrom, say("Write this one without `yield from`."))
    for move in moves:
        if move is GeneratorExit:
            log.call("`close()`", outer.close)
        elif isinstance(move, type):
            error = move("stop")
            log.step(f"`throw({error!r})`", outer.throw, error, catch=move, tag="throw")
        else:
            log.step(f"`send({move!r})`", outer.send, move, catch=ValueError)
    log.value(say("the state of `inner`"), inspect.getgeneratorstate(inner))


def diagnose(miss: Miss) -> str | None:
    if miss.case is None:
        return None
    moves, wanted, seen = miss.case[1], miss.expected_tag, miss.actual_tag
    if miss.source.has("Exception", ast.ExceptHandler) and any(
        error in moves and not clues.catchers(miss, error)
        for error in (GeneratorExit, Halt)
    ):
        return say(
            "`except Exception` misses some exceptions, such as the `GeneratorExit` "
            "that `close()` raises. Catch `BaseException`."
        )
    if GeneratorExit in moves:
        return say(
            "`close()` went wrong. It raises `GeneratorExit` at your `yield`. Does "
            "your code then close `inner`, and end with no further `yield`?"
        )
    if wanted == "caught" == seen:
        return say("`inner` got another exception. Pass on the one that you caught.")
    if wanted == "caught" and seen == "throw":
        return say(
            "The exception did not reach `inner`. It arrives at your `yield`. Do you "
            "catch it there, and pass it on with `inner.throw`?"
        )
    if wanted == "sent" and seen == "caught":
        return say(
            "A value was sent, but `inner` got the earlier exception again. Do you "
            "clear that exception once you have thrown it?"
        )
    if wanted == "sent" == seen:
        return say(
            "`inner` did not get the value that was sent, which is what your own "
            "`yield` gives. Do you keep it, and pass it to `inner.send` in every "
            "round?"
        )
    if isinstance(miss.actual, StopIteration):
        return say("That object only holds the result, which is in its `.value`.")
    if wanted == "throw" and miss.how == "yields":
        return clues.dropped(miss, "_.throw(_)")
    return None


DELEGATE = Exercise(
    "delegate",
    code=CODE,
    cases={
        "an `inner` that yields once and returns": (1, [None]),
        "an `inner` that returns without yielding": (0, []),
        "sending `'x'`, then `0`": (2, ["x", 0]),
        "throwing an error that `inner` catches": (3, ["x", KeyError, "y"]),
        "throwing an error that `inner` does not catch": (1, [ValueError]),
        "sending `'fail'`, at which `inner` raises an error": (2, ["fail"]),
        "throwing an error that `inner` catches, then returns": (1, [KeyError]),
        "closing it half way": (2, [GeneratorExit]),
        "a throw that `inner` catches, then closing it": (3, [KeyError, GeneratorExit]),
        "two throws in a row": (4, [KeyError, KeyError, None, 7]),
        "throwing `Halt`, a `BaseException`, which `inner` catches": (2, [Halt, "x"]),
        "an `inner` that yields a generator, and then `None`": None,
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Start with values only: resume `inner`, yield what it gives, and send it "
        "what your own `yield` gives you. Its result arrives in `StopIteration.value`.",
        "`throw` and `close` both arrive as an exception at your `yield`. Put only "
        "that `yield` in a `try`, and give `GeneratorExit` an `except` of its own.",
        "Resume `inner` in one place only. Keep two variables: the method to call "
        "next (`inner.send` or `inner.throw`) and its argument.",
    ],
    why="""
    Each round has two halves. The first resumes `inner`. It is the only place where
    `inner` can end, so one `except StopIteration` covers the first step, sends and
    throws. The second half yields the value, and notes how the caller answered: with a
    value, an exception or a close. Each half has its own `try`, so an error from
    `inner` goes out to the caller and is never thrown back in.
    """,
)
