"""Lesson 04: both ends of the conversation with a generator."""

import inspect
from collections.abc import Generator
from contextlib import suppress
from typing import Any

from coro.course.authoring import Exercise, Log, Miss

NEEDS_YIELD = "The call should give a generator, so the function needs a `yield`."


def probe_high_score(answer: Any, scores: list[int], log: Log) -> None:
    board = answer()
    log.require(inspect.isgenerator(board), NEEDS_YIELD)
    log.step("the priming `next`", next, board)
    for score in scores:
        log.step(f"`send({score})`", board.send, score)


def diagnose_high_score(miss: Miss) -> str | None:
    if miss.kind != "differs":
        if isinstance(miss.error, TypeError) and "NoneType" in str(miss.error):
            return "`None` cannot be compared with a score. Treat the first one apart."
        return None
    if miss.how == "returns":
        return "It has ended. Loop for ever, and hand out each answer with `yield`."
    if miss.index == 0:
        return "No score has come yet, so the first `yield` should hand out `None`."
    if miss.actual is None:
        return (
            "Each `send` runs only to the next `yield`. Let one and the same `yield` "
            "hand out the best score and take in the next."
        )
    if miss.actual == 0 and miss.expected < 0:
        return "Nobody scored 0. Start from the first score, which may be negative."
    if miss.actual == miss.case[miss.index - 1]:
        if miss.expected == 0:
            return "A best score of 0 is taken for no score. Test with `is None`."
        return "That is the latest score. Keep the best so far, and compare with it."
    if miss.actual == miss.expected_all[miss.index - 1]:
        return "That score was missed. Use the value of every `yield` before the next."
    return None


HIGH_SCORE = Exercise(
    "high_score",
    code="""
    def high_score():
        best = yield
        while True:
            score = yield best
            best = max(best, score)
    """,
    cases={
        f"sending {', '.join(map(str, scores))}": scores
        for scores in [[3], [3, 8, 5], [-4, -9, -1], [0, -2, 6, 6, 1, 7]]
    },
    probe=probe_high_score,
    diagnose=diagnose_high_score,
    hints=[
        "`score = yield best` does both jobs: it answers one `send`, and takes in the "
        "next.",
        "The first score has nothing to be compared with. You can receive it before "
        "the loop, with a `yield` of its own.",
    ],
    why="""
    Priming runs to the bare `yield`, which hands out `None`. The first score becomes
    `best` as it is, so there is no starting value to get wrong. After that each `send`
    assigns `score`, updates `best`, and comes round to the `yield` that hands it out.
    """,
)


def form(
    required: list[str], optional: list[str], log: Log
) -> Generator[str, Any, str]:
    """Asks the optional questions, and then the required ones."""
    answered = 0
    for question in optional + required:
        try:
            reply = yield question
        except KeyError as error:
            log.event(f"`{error!r}` was raised in the form at `{question}`")
            if question in required:
                raise
        else:
            log.event(f"the form received `{reply!r}` for `{question}`")
            answered += 1
    return f"{answered} answered"


def failing_form(error: type[Exception]) -> Generator[str, Any, None]:
    """Has no use for the answer that it gets."""
    raise error((yield "dish?"))


def probe_fill_in(answer: Any, case: Any, log: Log) -> None:
    if isinstance(case, type):
        try:
            result = answer(failing_form(case), {"dish?": "pizza"})
        except (KeyError, ValueError) as error:
            log.event(f"`fill_in` raised `{error!r}`")
        else:
            log.event(f"`fill_in` returned `{result!r}`")
        return
    required, optional, answers = case
    questions = form(required, optional, log)
    log.call("`fill_in`", answer, questions, answers, catch=KeyError)


def describe_fill_in(miss: Miss) -> str | None:
    if isinstance(miss.case, type) and miss.kind == "differs":
        return (
            f"The form's `{miss.case('pizza')!r}` should come out, but {miss.actual}."
        )
    return None


def diagnose_fill_in(miss: Miss) -> str | None:
    expected, actual = str(miss.expected), str(miss.actual)
    if isinstance(miss.case, type):
        return (
            "Your `except` also catches the form's own errors. Catch only "
            "`StopIteration`, and test for an answer with `question in answers`."
        )
    if "just-started" in str(miss.error):
        return "Prime the form first. Until then it has not asked a question."
    if isinstance(miss.error, StopIteration):
        return (
            "The form can end in any step: the first, a `send` or a `throw`. Each of "
            "them has to be inside a `try` that catches `StopIteration`."
        )
    if inspect.isgenerator(miss.actual):
        return "`fill_in` is the driver, an ordinary function. It needs no `yield`."
    if "raised in the form" in expected:
        if "KeyError()" in actual:
            return "Say which answer is missing: throw `KeyError(question)`."
        return "A missing answer is the form's business. Tell it with `form.throw`."
    if "received" in expected and "raised in the form" in actual:
        if any(not value for value in miss.case[2].values()):
            return "An answer may be `0` or `None`. Test with `question in answers`."
        return "`throw` returns the next question, just as `send` does. Keep it."
    if "received `None`" in actual:
        return (
            "`for` and `next` send `None`. After priming, take each question from what "
            "`send` or `throw` returns."
        )
    if miss.expected is KeyError:
        return "The form let that `KeyError` out, so `fill_in` should let it out too."
    if miss.what == "`fill_in`" and miss.how == "gives":
        if miss.actual is None and miss.case == ([], [], {}):
            return (
                "The form returned in its very first step, and the result was lost. A "
                "`for` loop drops it: prime with `next`, and catch `StopIteration`."
            )
        return "The form's result is the `.value` of its `StopIteration`. Return that."
    return None


FILL_IN = Exercise(
    "fill_in",
    code="""
    def fill_in(form, answers):
        try:
            question = next(form)
            while True:
                if question in answers:
                    question = form.send(answers[question])
                else:
                    question = form.throw(KeyError(question))
        except StopIteration as stop:
            return stop.value
    """,
    cases={
        "one question": (["dish?"], [], {"dish?": "soup"}),
        "a form that asks nothing": ([], [], {}),
        "two questions": (["dish?", "drink?"], [], {"drink?": "tea", "dish?": "rice"}),
        "a missing answer, after which the form returns": ([], ["drink?"], {}),
        "a missing answer, after which the form asks more": (
            ["dish?"],
            ["drink?"],
            {"dish?": "soup"},
        ),
        "a missing answer that the form cannot do without": (["dish?"], [], {}),
        "the answers `0` and `None`": (
            ["tip?", "note?"],
            [],
            {"tip?": 0, "note?": None},
        ),
        "a form that fails with `ValueError` when it is answered": ValueError,
        "a form that fails with a `KeyError` of its own when it is answered": KeyError,
    },
    probe=probe_fill_in,
    describe=describe_fill_in,
    diagnose=diagnose_fill_in,
    hints=[
        "Prime the form to get its first question. Where do later ones come from?",
        "`send` and `throw` both return the next question, so assign both to the same "
        "variable, inside `while True`.",
        "The loop ends by `StopIteration`. Put one `try` round everything, the priming "
        "included, and return the exception's `.value`.",
    ],
    why="""
    `next`, `send` and `throw` each run one step, and any step may yield, return or
    fail. A yield gives the next `question`. A return raises `StopIteration`, which the
    one `except` turns into the result. A failure is not caught, so it reaches the
    caller. This loop is the heart of a scheduler, for a single task.
    """,
)


def probe_writer(answer: Any, case: tuple[str, bool], log: Log) -> None:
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


def diagnose_writer(miss: Miss) -> str | None:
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
    probe=probe_writer,
    diagnose=diagnose_writer,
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
