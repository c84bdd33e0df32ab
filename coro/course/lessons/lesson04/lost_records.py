"""Clean-up that `close` does not reach."""

import inspect
from contextlib import suppress
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.slips import NEEDS_YIELD


def probe(answer: Any, case: tuple[str, bool], log: Log) -> None:
    records, closes = case
    saved: list[list[str]] = []
    writer = answer(lambda batch: saved.append(list(batch)), 2)
    log.require(inspect.isgenerator(writer), NEEDS_YIELD)
    try:
        next(writer)
        for record in records:
            writer.send(record)
        log.value("what has been saved after the last `send`", saved)
        if closes:
            log.call("`close()`", writer.close, catch=RuntimeError)
        else:
            log.step("`throw(OSError())`", writer.throw, OSError(), catch=OSError)
        log.value("what has been saved in the end", saved)
    finally:
        # One that refuses to close would complain on stderr when it is dropped.
        with suppress(Exception):
            writer.throw(EOFError())


def diagnose(miss: Miss) -> str | None:
    if miss.kind != "differs":
        return None
    if miss.what == "`close()`":
        return "It yields again after `GeneratorExit`. Save, and then let it end."
    if "throw" in miss.what:
        return "The thrown exception is swallowed. Save, and then let it go on."
    if [] in miss.actual:
        return "An empty list is saved. Save the rest only if there is any."
    if "in the end" not in miss.what:
        return "Save each batch as soon as it is full, and no sooner."
    if len(miss.actual) > len(miss.expected):
        return "The rest is saved twice. One clause is enough for every way out."
    if miss.case[1]:
        return "`close` raises `GeneratorExit`, which `except Exception` lets by."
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
        f"a size of 2, the records `{list(records)}`, and then `{ending}`": (
            records,
            ending == "close",
        )
        for records in ["a", "ab", "abcde"]
        for ending in ["close", "throw"]
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Which exception does `close` raise at the `yield`? Is it an `Exception`?",
        "One clause of a `try` runs on every way out, and swallows nothing.",
    ],
    why="""
    `close` raises `GeneratorExit`, which is not an `Exception`, so the `except` clause
    never ran. `finally` runs whichever exception ends the loop, and then lets it go on:
    `GeneratorExit` to `close`, which expects it, and any other back to the driver.
    """,
)
