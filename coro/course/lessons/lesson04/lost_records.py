"""Clean-up that `close` does not reach."""

import ast
import inspect
from contextlib import suppress
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Loop, Miss
from coro.course.lessons.slips import NEEDS_YIELD


class Halt(BaseException):
    """Like `KeyboardInterrupt`, it is not an `Exception`."""


class Case(NamedTuple):
    size: int
    records: list[object]
    thrown: type[BaseException] | None = None  # with none, it is closed

    def __str__(self) -> str:
        ending = "throw" if self.thrown else "close"
        if self.thrown is Halt:
            ending = "throw(Halt())"
        records = f"the records `{self.records}`"
        return f"a size of {self.size}, {records}, and then `{ending}`"


def probe(answer: Any, case: Case, log: Log) -> None:
    kept: list[object] = []
    saved: list[list[object]] = []

    def save(batch: Any) -> None:
        log.require(
            isinstance(batch, list),
            f"`save` should be given a list, but it got a `{type(batch).__name__}`.",
        )
        kept.append(batch)
        saved.append(list(batch))

    writer = answer(save, case.size)
    log.require(inspect.isgenerator(writer), NEEDS_YIELD)
    try:
        next(writer)
        for record in case.records:
            writer.send(record)
        log.value("what has been saved after the last `send`", saved)
        if case.thrown:
            what = f"`throw({case.thrown.__name__}())`"
            log.step(what, writer.throw, case.thrown(), catch=case.thrown, tag="throw")
        else:
            log.call("`close()`", writer.close, catch=RuntimeError, tag="close")
        log.value("what has been saved in the end", saved, tag="end")
        for batch, as_saved in zip(kept, saved, strict=True):
            log.require(
                batch == as_saved,
                f"The list `{as_saved}` was changed after it was saved, so a `save` "
                "that keeps it loses those records. Start a new list for each batch.",
            )
    finally:
        # One that refuses to close would complain on stderr when it is dropped.
        with suppress(Exception):
            writer.throw(EOFError())


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if miss.kind != "differs":
        return None
    handlers = source.find(ast.ExceptHandler)
    finals = [line for each in source.find(ast.Try) for line in each.finalbody]
    if miss.expected_tag == "close":
        return "It yields again after `GeneratorExit`. Save, and then let it end."
    if miss.expected_tag == "throw":
        return (
            "The thrown exception does not come out. An `except` with no `raise` stops "
            "it, and so does a `return` in `finally`."
        )
    if source.has(ast.Try, Loop) and finals and miss.expected_tag != "end":
        return "The `try` is inside the loop, so its `finally` runs after every record."
    if [] in miss.actual and (
        miss.expected_tag != "end" or len(miss.actual) == len(miss.expected)
    ):
        return "`save` gets an empty list. Is the batch emptied before it is saved?"
    if [] in miss.actual:
        return "An empty list is saved at the end. Is there a test that prevents it?"
    if not all(miss.case.records):
        return "`0` and `None` are records too. Keep whatever is sent."
    if miss.expected_tag != "end":
        return (
            "The full batches are wrong now. Save each as soon as it is full, and then "
            "start a new list. Did you change the loop?"
        )
    if len(miss.actual) > len(miss.expected):
        if len(source.find("save(_)")) - len(source.find("save(_)", Loop)) < 2:
            return "A batch is saved again. Do you start a new list after each `save`?"
        return "The rest is saved twice. One clause is enough for every way out."
    if len(miss.actual) == len(miss.expected):
        return "The last call of `save` gets the wrong records. What do you give it?"
    caught = " ".join(
        ast.unparse(h.type) if h.type else "BaseException" for h in handlers
    )
    if (
        finals
        or "BaseException" in caught
        or (miss.case.thrown is None and "GeneratorExit" in caught)
    ):
        return (
            "You have a clause for this ending, but nothing is saved. Is the `yield` "
            "inside its `try`, and is the test before `save` true here?"
        )
    if miss.case.thrown is Halt:
        return "`Halt` is only a `BaseException`. Which clause covers every way out?"
    if miss.case.thrown is None:
        return (
            "`close` raises `GeneratorExit` at the `yield`, and no clause of yours "
            "catches that. It is not an `Exception`, and it skips the lines after it."
        )
    return "Now `close` saves the rest, but `throw` does not. Which clause covers both?"


LOST_RECORDS = Exercise(
    "lost_records",
    code="""
    def writer(save, size):
        batch = []
        try:
            while True:
                record = yield
                batch.append(record)
                if len(batch) == size:
                    save(batch)
                    batch = []
        finally:
            if batch:
                save(batch)
    """,
    stub="""
    def writer(save, size):
        batch = []
        try:
            while True:
                record = yield
                batch.append(record)
                if len(batch) == size:
                    save(batch)
                    batch = []
        except Exception:
            if batch:
                save(batch)
            raise
    """,
    cases={
        str(case): case
        for case in [
            *[
                Case(2, list(records), thrown)
                for records in ["a", "ab", "abcde"]
                for thrown in [None, OSError]
            ],
            Case(1, list("ab")),
            Case(3, list("abcde")),
            Case(2, [0, None, ""]),
            Case(2, ["a"], Halt),
        ]
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Which exception does `close` raise at the `yield`? Is it an `Exception`?",
        "One clause of a `try` runs however the block ends, and stops no exception.",
    ],
    why="""
    `close` raises `GeneratorExit`, which is not an `Exception`, so the `except` clause
    never ran. `finally` runs whichever exception ends the loop, and then lets it go on:
    `GeneratorExit` to `close`, which expects it, and any other back to the driver.
    """,
)
