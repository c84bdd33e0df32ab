"""Answering what a task yields."""

from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Loop, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson05.built import Task
from coro.course.lessons.lesson05.through_step import (
    diagnose_loop,
    require_step,
    stops_early,
)
from coro.requests import Steps


class Talk(NamedTuple):
    questions: tuple[str | None, ...]
    answers: dict[str, object]


def asking(questions: tuple[str | None, ...], log: Log) -> Steps:
    for question in questions:
        line = "yield" if question is None else f"yield {question!r}"
        reply = yield question
        log.value(say("the value of `{line}`", line=line), reply, tag="answer")
    require_step(log)
    return "thank you"


def probe(answer: Any, case: Talk, log: Log) -> None:
    task = Task(1, asking(case.questions, log))
    log.value(say("the value that you return"), answer(task, case.answers))
    log.value("`task.done`", task.done, tag="done")


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, str(miss.error)
    if miss.kind == "raised" and isinstance(miss.error, KeyError):
        return say("Not all that is yielded is in the dictionary. The rest get `None`.")
    if "step() takes" in error or source.has("_.send_value(...)"):
        return say(
            "To answer, assign `task.send_value = ...`. Then call `task.step()`, which "
            "takes no argument."
        )
    if (told := diagnose_loop(miss, "task.step()")) or miss.kind != "differs":
        return told
    if miss.expected_tag != "answer":
        return None
    if miss.actual_tag != "answer":
        return stops_early(miss)
    if not source.has("_.send_value"):
        return say("Nothing puts the answer in `task.send_value`.")
    if miss.actual is None and miss.expected == 0:
        return say("An answer such as `0` is false, but it is still an answer.")
    if miss.actual is None and miss.expected in miss.actual_all[: miss.index]:
        return say("A question that comes again needs its answer again.")
    return clues.dropped(miss, "_.step()", inside=Loop)


INTERVIEW = Exercise(
    "interview",
    code="""
    def interview(task, answers):
        while not task.done:
            question = task.step()
            task.send_value = answers.get(question)
        return task.result
    """,
    cases={
        "a task that asks 'name?', with the answer 'Ada'": Talk(
            ("name?",), {"name?": "Ada"}
        ),
        "a task that asks nothing": Talk((), {"name?": "Ada"}),
        "two questions, in another order than the dictionary's": Talk(
            ("city?", "name?"), {"name?": "Ada", "city?": "Oslo"}
        ),
        "a bare `yield` between two questions": Talk(
            ("name?", None, "city?"), {"name?": "Ada", "city?": "Oslo"}
        ),
        "a question with no answer, then one whose answer is 0": Talk(
            ("age?", "pets?"), {"pets?": 0}
        ),
        "a question with an answer, then one with none": Talk(
            ("name?", "age?"), {"name?": "Bo"}
        ),
        "the same question twice": Talk(("name?", "name?"), {"name?": "Bo"}),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`task.step()` returns the question. The task is then paused at the `yield` "
        "that asked it.",
        "What you put in `task.send_value` becomes the value of that `yield` in the "
        "next step.",
        "`answers.get(question)` gives `None` for anything that is not a key.",
    ],
    why="""
    A question comes out at the end of one step, and its answer goes in at the start of
    the next. In between, the answer waits in `send_value`. The first step sends `None`,
    as it must, because nothing has been asked yet. In lesson 08 a scheduler answers its
    tasks in just this way.
    """,
)
