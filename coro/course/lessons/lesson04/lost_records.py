"""Clean-up that `close` does not reach."""

import ast
from contextlib import suppress
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Loop, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons.basics import Halt, as_generator
from coro.course.lessons.clues import catchers, or_in_except


class Case(NamedTuple):
    size: int
    records: list[object]
    thrown: type[BaseException] | None = None  # with none, it is closed

    @property
    def ending(self) -> str:
        return f"`throw({self.thrown.__name__}())`" if self.thrown else "`close()`"


def probe(answer: Any, case: Case, log: Log) -> None:
    kept: list[object] = []
    saved: list[list[object]] = []

    def save(batch: Any) -> None:
        log.require(
            isinstance(batch, list),
            say(
                "`save` should be given a list, but it got {value}.", value=quote(batch)
            ),
        )
        kept.append(batch)
        saved.append(list(batch))

    writer = as_generator(answer(save, case.size), log)
    try:
        next(writer)
        for record in case.records:
            writer.send(record)
        log.value(say("the list of saved batches after the last `send`"), saved)
        if case.thrown:
            log.step(
                case.ending, writer.throw, case.thrown(), catch=case.thrown, tag="throw"
            )
        else:
            log.call(case.ending, writer.close, catch=RuntimeError, tag="close")
        log.value(say("the list of saved batches in the end"), saved, tag="end")
        log.require(
            kept == saved,
            say(
                "A list was changed after it was saved, so a `save` that keeps it "
                "loses those records. Start a new list for each batch."
            ),
        )
    finally:
        # One that refuses to close would complain on stderr when it is dropped.
        with suppress(Exception):
            writer.throw(EOFError())


def diagnose(miss: Miss) -> str | None:
    source, tag = miss.source, miss.expected_tag
    if miss.kind != "differs" or tag == "close":
        return None
    if tag == "throw":
        return say(
            "The thrown exception does not come out. An `except` that reaches no "
            "`raise` stops it, and so does a `return` in `finally`."
        )
    if tag != "end" and any(each.finalbody for each in source.find(ast.Try, Loop)):
        return say("The `try` is inside the loop, so its `finally` runs in each round.")
    left_over = tag == "end" and len(miss.case.records) % miss.case.size
    if left_over and miss.actual == miss.expected + miss.expected[-1:]:
        return say(
            "The last batch is saved twice. Do two clauses save it? `finally` runs "
            "even after an `except`."
        )
    lost = tag == "end" and len(miss.actual) < len(miss.expected)
    if not lost or not all(miss.case.records) or miss.case.thrown is Halt:
        return None
    if told := or_in_except(miss):
        return told
    if miss.case.thrown:
        return say(
            "Now `close` saves the rest, but `throw` does not. Which clause covers "
            "both?"
        )
    if catchers(miss, GeneratorExit) or any(t.finalbody for t in source.find(ast.Try)):
        return None
    return say(
        "`close` raises `GeneratorExit` at the `yield`, and no clause of yours catches "
        "that. It is not an `Exception`, and it skips the lines after it."
    )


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
        say(
            "a size of {size}, the records `{records}`, and then {ending}",
            size=case.size,
            records=str(case.records),
            ending=case.ending,
        ): case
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
