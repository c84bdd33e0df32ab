"""A driver that sends, throws and collects the result."""

from collections.abc import Generator
from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons import clues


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
                say(
                    "`{error}` was raised in the form at `{question}`",
                    error=repr(error),
                    question=question,
                ),
                tag=("throw", error),
            )
            if question in required:
                raise
        else:
            log.event(
                say(
                    "the form received {reply} for `{question}`",
                    reply=quote(reply),
                    question=question,
                ),
                tag=("send", reply),
            )
            answered += 1
    return f"{answered} answered"


def failing_form(error: type[Exception]) -> Generator[str, Any, None]:
    """Has no use for the answer that it gets."""
    raise error((yield "dish?"))


def probe(answer: Any, case: Any, log: Log) -> None:
    if case is None:
        one_question = (question for question in ["dish?"])
        log.call("`fill_in`", answer, one_question, {"dish?": "soup"})
        return
    if not isinstance(case, type):
        questions = form(case[0], case[1], log)
        log.call(
            "`fill_in`", answer, questions, case[2], catch=KeyError, tag=("end", None)
        )
        return
    came_out = None
    try:
        answer(failing_form(case), {"dish?": "pizza"})
    except (KeyError, ValueError) as error:
        came_out = error
    own = repr(case("pizza"))
    log.require(
        repr(came_out) == own,
        say(
            "The form raised `{error}`, but that did not come out of `fill_in`.",
            error=own,
        ),
    )


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, miss.error
    expected, wanted = miss.expected_tag or ("", None)
    actual, value = miss.actual_tag or ("", None)
    swallowed = miss.kind == "rule" or miss.expected is KeyError
    if swallowed or isinstance(getattr(error, "obj", None), KeyError | ValueError):
        return say(
            "Does an `except` of yours also catch the form's own errors? Catch only "
            "`StopIteration`, and test for an answer with `question in answers`."
        )
    if miss.kind == "endless" or (error and expected != "throw"):
        return None
    if source.has("for _ in form: ..."):
        return say(
            "A `for` loop sends `None` in each round, and drops the form's result. "
            "Prime with `next`, and then use only `send` and `throw`."
        )
    again = source.has("next(_)", Loop) or len(source.find("next(_)")) > 1
    if again and actual == "send" and value is None:
        return say(
            "Each `next` after the first sends `None` as an answer. After priming, "
            "take each question from what `send` or `throw` returns."
        )
    if miss.index and expected != "end":
        # The step before this one is the one that gave the question.
        method, _ = miss.expected_tags[miss.index - 1]
        if told := clues.dropped(miss, f"_.{method}(...)"):
            return told
    if expected == "throw" and not source.mentions("throw"):
        return say(
            "This question has no answer, so the form must be told. Give "
            "`KeyError(question)` to `form.throw`."
        )
    if expected == actual == "end" and not source.has("_.value"):
        return say("The form's result is the `.value` of its `StopIteration`.")
    if actual == "throw" and not wanted:
        return say("An answer may be `0` or `None`. Test with `question in answers`.")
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
        "the same question five times": (["dish?"] * 5, [], {"dish?": "soup"}),
        "a form that returns `None`": None,
        "a form that fails with `ValueError` when it is answered": ValueError,
        "a form that fails with a `KeyError` of its own when it is answered": KeyError,
    },
    probe=probe,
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
