"""A driver that sends, throws and collects the result."""

import ast
import inspect
from collections.abc import Generator
from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss


def form(
    required: list[str], optional: list[str], log: Log
) -> Generator[str, Any, str]:
    """Asks the optional questions, and then the required ones."""
    answered = 0
    for question in optional + required:
        try:
            reply = yield question
        except KeyError as error:
            log.event(
                f"`{error!r}` was raised in the form at `{question}`",
                tag=("throw", error),
            )
            if question in required:
                raise
        else:
            log.event(
                f"the form received `{reply!r}` for `{question}`", tag=("send", reply)
            )
            answered += 1
    return f"{answered} answered"


def failing_form(error: type[Exception]) -> Generator[str, Any, None]:
    """Has no use for the answer that it gets."""
    raise error((yield "dish?"))


def probe(answer: Any, case: Any, log: Log) -> None:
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
    log.call("`fill_in`", answer, questions, answers, catch=KeyError, tag=("end", None))


def describe(miss: Miss) -> str | None:
    if isinstance(miss.case, type) and miss.kind == "differs":
        return (
            f"The form's `{miss.case('pizza')!r}` should come out, but {miss.actual}."
        )
    return None


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, miss.error
    expected, wanted = miss.expected_tag or ("", None)
    actual, value = miss.actual_tag or ("", None)
    if inspect.isgeneratorfunction(miss.answer):
        return "`fill_in` is the driver, an ordinary function. It needs no `yield`."
    if "just-started" in str(error):
        return "Prime the form first. Until then it has not asked a question."
    if isinstance(error, StopIteration):
        return (
            "The form can end in any step: the first, a `send` or a `throw`. Each of "
            "them has to be inside a `try` that catches `StopIteration`."
        )
    if isinstance(error, AttributeError) and isinstance(error.obj, Exception):
        return "Only `StopIteration` has a `.value`, and only it should be caught here."
    if error and expected == "throw" and not source.has("KeyError"):
        return "The exception to throw is `KeyError(question)`."
    if miss.kind not in ("differs", "extra", "missing"):
        return None
    if isinstance(miss.case, type):
        return (
            "Does an `except` of yours also catch the form's own errors? Catch only "
            "`StopIteration`, and test for an answer with `question in answers`."
        )
    loops_over_form = any(
        ast.unparse(each.iter) == "form" for each in source.find(ast.For)
    )
    if loops_over_form:
        return (
            "A `for` loop sends `None` in each round, and drops the form's result. "
            "Prime with `next`, and then use only `send` and `throw`."
        )
    if source.has("next(_)", Loop) and actual == "send" and value is None:
        return (
            "`next` in the loop sends `None` as an answer. After priming, take each "
            "question from what `send` or `throw` returns."
        )
    dropped = [each.value for each in source.find(ast.Expr)]
    for method in ("send", "throw"):
        if (
            miss.index
            and expected != "end"
            and any(call in dropped for call in source.find(f"_.{method}(...)"))
        ):
            return f"`{method}` returns the next question, but your code drops it."
    if expected == "throw":
        if not source.has("_.throw(...)"):
            return "The form must be told that the answer is missing: use `form.throw`."
        if actual == "throw":
            return "Say which answer is missing: throw `KeyError(question)`."
        return "This question has no answer. Why does your code not reach its `throw`?"
    if expected == "send" and actual == "throw":
        if len(set(miss.case[0])) < len(miss.case[0]):
            return "A question may come again, so leave its answer in `answers`."
        if not wanted:
            return "An answer may be `0` or `None`. Test with `question in answers`."
        return (
            "This question has an answer, but your code throws. Does the `throw` run "
            "only when the answer is missing?"
        )
    if expected == actual == "send":
        return "The form must get `answers[question]`. What do you give to `send`?"
    if expected == "send":
        if not source.has(Loop):
            return "A form may ask many questions, so the driver needs a loop."
        return "The form still waits for an answer. Why does your loop not send it?"
    if miss.expected is KeyError:
        return "That `KeyError` came out of the form, so it must come out of `fill_in`."
    if expected == "end" and miss.how == "gives":
        if source.mentions("value"):
            return (
                "The result is lost. Does each way of ending return the form's result?"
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
        "two missing answers in a row": ([], ["drink?", "cake?"], {}),
        "a missing answer that the form cannot do without": (["dish?"], [], {}),
        "the answers `0` and `None`": (
            ["tip?", "note?"],
            [],
            {"tip?": 0, "note?": None},
        ),
        "the same question twice": (["dish?", "dish?"], [], {"dish?": "soup"}),
        "a form that fails with `ValueError` when it is answered": ValueError,
        "a form that fails with a `KeyError` of its own when it is answered": KeyError,
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    hints=[
        "Prime the form to get its first question. Where do later ones come from?",
        "`send` and `throw` both return the next question, so assign both to the same "
        "variable, inside `while True`.",
        "The loop ends by `StopIteration`. Put one `try` around everything, even the "
        "priming, and return the exception's `.value`.",
    ],
    why="""
    `next`, `send` and `throw` each run one step, and any step may yield, return or
    fail. A yield gives the next `question`. A return raises `StopIteration`, which the
    one `except` turns into the result. A failure is not caught, so it reaches the
    caller. This loop is the main part of a scheduler, for a single task.
    """,
)
