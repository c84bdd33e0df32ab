"""`yield from`, written out."""

import inspect
from collections.abc import Generator
from typing import Any

from coro.course.authoring import Exercise, Log, Miss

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
            log.event(f"`inner` caught the `{type(error).__name__}`", tag="caught")
        except GeneratorExit:
            log.event("`inner` was closed")
            raise
    return f"{yields} done"


def probe(answer: Any, case: tuple[int, list[Any]] | None, log: Log) -> None:
    if case is None:
        item = (number for number in [1])
        first = next(answer(each for each in [item]), None)
        log.value("whether the first `next` gives that very generator", first is item)
        return
    yields, moves = case
    inner = worker(yields, log)
    outer = answer(inner)
    log.require(
        inspect.isgenerator(outer) and outer is not inner,
        "`delegate(inner)` should make a new generator, so it needs a `yield`.",
    )
    log.step("the first `next`", next, outer)
    log.require(not outer.gi_yieldfrom, "That is `yield from` at work. Do without it.")
    for move in moves:
        if move is GeneratorExit:
            log.call("`close()`", outer.close)
        elif isinstance(move, type):
            log.step(
                f"`throw({move.__name__}())`",
                outer.throw,
                move(),
                catch=move,
                tag="throw",
            )
        else:
            log.step(f"`send({move!r})`", outer.send, move, catch=ValueError)
    log.value("the state of `inner`", inspect.getgeneratorstate(inner))


def diagnose(miss: Miss) -> str | None:
    if miss.case is None:
        return "To `yield from`, a yielded generator is only a value. Pass it out."
    moves = miss.case[1]
    if miss.error and isinstance(miss.error.__cause__, StopIteration):
        return (
            "`inner` can end in any step: the first, a `send` or a `throw`. Catch "
            "`StopIteration` round each, or Python turns it into this `RuntimeError`."
        )
    if GeneratorExit in moves:
        return "On `GeneratorExit`, call `inner.close()` and let the exception go on."
    if "fail" in moves:
        return "Only `StopIteration` is a result. Let `inner`'s other errors go out."
    if miss.expected_tag == "sent" and miss.kind == "differs":
        if miss.how == "is" and miss.actual is None:
            return (
                "A `for` loop or `next` drops what was sent. Pass it to `inner.send`."
            )
        return "After a throw, go back to sending, and send only the newest value."
    if miss.expected_tag == "caught":
        if Halt in moves:
            return "`except Exception` misses some exceptions. Catch `BaseException`."
        return "The exception arrives at your `yield`. Hand it on with `inner.throw`."
    if miss.how == "returns" and miss.actual is None:
        return "What `inner` returns is in `StopIteration.value`. Return it in turn."
    if miss.expected_tag == "throw" or KeyError in moves:
        return "`inner.throw` is a step too: it gives the next value for you to yield."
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
        "an `inner` that yields a generator": None,
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Start with values only: resume `inner`, yield what it gives, and send it what "
        "your own `yield` gives you. Its result arrives in `StopIteration.value`.",
        "`throw` and `close` both show up as an exception at your `yield`. Put a `try` "
        "round that `yield` alone, and treat `GeneratorExit` apart from the rest.",
        "Resume `inner` in one place only. Keep two variables: the method to call next "
        "(`inner.send` or `inner.throw`) and its argument.",
    ],
    why="""
    Each round has two halves. The first resumes `inner`, and is the only place where it
    can end, so one `except StopIteration` covers the first step, sends and throws.
    The second yields the value outward and notes how the caller answered: with a value,
    an exception or a close. The halves have a `try` each, so that an error from `inner`
    goes out to the caller and is never thrown back in.
    """,
)
