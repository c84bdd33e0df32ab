"""`yield from`, written out."""

import ast
import inspect
from collections.abc import Generator
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues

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


class Halt(BaseException):
    """Like `KeyboardInterrupt`, it is not an `Exception`."""


def worker(yields: int, log: Log) -> Generator[int, Any, str]:
    for turn in range(1, yields + 1):
        try:
            sent = yield 10 * turn
            log.value("what `inner` receives at its yield", sent, tag="sent")
            if sent == "fail":
                raise ValueError(sent)
        except (KeyError, Halt) as error:
            log.event(f"`inner` caught `{error!r}`", tag="caught")
        except GeneratorExit:
            log.event("`inner` was closed", tag="closed")
            raise
    return f"{yields} done"


def probe(answer: Any, case: tuple[int, list[Any]] | None, log: Log) -> None:
    if case is None:
        item = (number for number in [1])
        outer = answer(each for each in [item, None])
        first = next(outer, None)
        log.value("whether the first `next` gives that very generator", first is item)
        log.step("the second `next`", next, outer)
        return
    yields, moves = case
    inner = worker(yields, log)
    outer = answer(inner)
    log.require(
        inspect.isgenerator(outer) and outer is not inner,
        "`delegate(inner)` should make a new generator, so it needs a `yield`.",
    )
    log.step("the first `next`", next, outer)
    log.require(not outer.gi_yieldfrom, "Write this one without `yield from`.")
    for move in moves:
        if move is GeneratorExit:
            log.call("`close()`", outer.close)
        elif isinstance(move, type):
            log.step(
                f"`throw({move('stop')!r})`",
                outer.throw,
                move("stop"),
                catch=move,
                tag="throw",
            )
        else:
            log.step(f"`send({move!r})`", outer.send, move, catch=ValueError)
    log.value("the state of `inner`", inspect.getgeneratorstate(inner))


def diagnose_throw(miss: Miss) -> str | None:
    source, moves = miss.source, miss.case[1]
    if miss.expected_tag == "caught":
        if not source.mentions("throw"):
            return (
                "The exception arrives at your `yield`. Pass it on with `inner.throw`."
            )
        for call in source.find("_.throw(_)"):
            if ast.unparse(call.args[0]).endswith("Exception"):
                return (
                    f"{clues.at(call)} throws a new exception. Throw the one that you "
                    "caught."
                )
        if miss.actual_tag == "caught":
            return "`inner` got another exception. Pass on the one that you caught."
        if Halt in moves and not clues.catchers(miss, Halt):
            return "`except Exception` misses some exceptions. Catch `BaseException`."
        return (
            "The exception did not reach `inner`. It arrives at your `yield`. Is "
            "that line inside the `try` whose `except` throws it on?"
        )
    for line in source.find(ast.Expr):
        if line.value in source.find("_.throw(...)"):
            return (
                f"{clues.at(line)} is a step too. It gives the next value to yield, "
                "and that line loses it."
            )
    if miss.expected_tag == "throw" and miss.actual_tag == "sent":
        return (
            "After the throw, your code also sends. Each round should do only one of "
            "the two."
        )
    if miss.expected_tag == "sent" and (
        miss.actual_tag == "caught"
        or miss.how == "raises"
        or isinstance(miss.error, TypeError)
    ):
        return "After one throw, your code throws again. Does it go back to `send`?"
    return None


def diagnose(miss: Miss) -> str | None:
    if miss.case is None:
        if miss.index:
            return (
                "`None` is a value too. Only `StopIteration` says that `inner` ended."
            )
        return "For `yield from`, a yielded generator is only a value. Pass it out."
    source, moves = miss.source, miss.case[1]
    if miss.error and isinstance(miss.error.__cause__, StopIteration):
        return (
            "`inner` can end in any step: the first, a `send` or a `throw`. One of "
            "these is outside your `except StopIteration`, so Python raised this "
            "`RuntimeError`."
        )
    if isinstance(miss.actual, StopIteration):
        return "That is the `StopIteration` itself. The result is in its `.value`."
    if GeneratorExit in moves:
        if "ignored GeneratorExit" in str(miss.error):
            return "Your generator yields again after `GeneratorExit`. It must end."
        if not source.mentions("close"):
            return "`inner` was left open. On `GeneratorExit`, call `inner.close()`."
        return (
            "`close()` went wrong. Does your `except GeneratorExit` come before any "
            "wider clause, and is the `yield` inside its `try`?"
        )
    if "fail" in moves and miss.expected is ValueError:
        return (
            "An error from `inner` did not reach the caller. Only `StopIteration` is "
            "a result. Which `except` keeps the error?"
        )
    if {KeyError, Halt} & set(moves) and (told := diagnose_throw(miss)):
        return told
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "sent":
        if not source.mentions("send"):
            return (
                "A `for` loop or `next` drops what was sent. Pass it to `inner.send`."
            )
        if told := clues.not_repeated(miss, "_.send"):
            return told
        return (
            "`inner` did not get the value that was sent. That value is what your "
            "own `yield` gives. Do you keep it, and send it next?"
        )
    if miss.how == "returns" and isinstance(miss.expected, str):
        if not source.has("_.value"):
            return (
                "What `inner` returns is in the `.value` of its `StopIteration`. "
                "Return that."
            )
        return (
            "`inner` has returned, but you returned something else. Which value is "
            "after your `return`?"
        )
    if miss.how == "yields" and isinstance(miss.actual, str):
        return "You yield the result of `inner`. A result needs `return`."
    if miss.how == "yields" and isinstance(miss.expected, int):
        for line in source.find(ast.Expr):
            if line.value in source.find("_.send(_)") + source.find("next(_)"):
                return (
                    f"{clues.at(line)} gives the next value to yield, and that line "
                    "loses it."
                )
        return (
            "You should yield what `inner` yielded last. Which value is after your "
            "`yield`, and is it set by every step of `inner`?"
        )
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
