"""Answering what a task yields."""

import ast
import inspect
from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Loop, Miss
from coro.course.lessons.lesson05.built import Task
from coro.course.lessons.lesson05.through_step import diagnose_loop, require_step
from coro.requests import Steps


class Talk(NamedTuple):
    questions: tuple[str | None, ...]
    answers: dict[str, object]


def asking(questions: tuple[str | None, ...], log: Log) -> Steps:
    for question in questions:
        where = "a bare `yield`" if question is None else f"`yield {question!r}`"
        log.value(f"the value of {where}", (yield question), tag="answer")
    require_step(log)
    return "thank you"


def probe(answer: Any, case: Talk, log: Log) -> None:
    task = Task(1, asking(case.questions, log))
    log.value("the value that you return", answer(task, case.answers))
    log.value("`task.done`", task.done, tag="done")


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, miss.error
    if inspect.isgeneratorfunction(miss.answer):
        return "A `yield` makes `interview` a generator function, so it runs nothing."
    if isinstance(error, KeyError):
        return "Not all that is yielded is in the dictionary. The rest get `None`."
    if "just-started" in str(error):
        return "The first step can take no value. Let the task ask before you answer."
    if "step() takes" in str(error):
        return "`step` takes no argument. Leave the answer in `task.send_value` first."
    if source.has("_.send_value(...)"):
        return "`send_value` is not a method. Assign to it: `task.send_value = ...`."
    if "'dict' object is not callable" in str(error):
        return "`answers` is a dictionary. Look in it with `answers.get(question)`."
    if miss.kind == "rule" or source.mentions("coroutine", "send", "next"):
        return "Go through `task.step()`, which catches the ending and keeps it."
    if miss.kind == "raised":
        return None
    if told := diagnose_loop(miss, "task.step()"):
        return told
    if miss.kind != "differs":
        return None
    questions = miss.case.questions
    if len(source.find("_.step()", Loop)) > 1 and miss.actual is None:
        return "Your loop steps twice. Every step may ask a question, or end the task."
    dropped = [each.value for each in source.find(ast.Expr)]
    if miss.actual_tag == "answer" and any(
        step in dropped for step in source.find("_.step()", Loop)
    ):
        return "`task.step()` returns the next question, but your loop drops it."
    if miss.index >= len(questions):
        if not source.has("_.result"):
            return "Once the task is done, return `task.result`."
        return "Do you read `task.result` after the last step, with no step after that?"
    if miss.actual_tag != "answer":
        if questions[miss.index] is None:
            return (
                "It stops at a bare `yield`. A step that gives `None` need not be the "
                "last."
            )
        return "It stops before the task is done. What ends your loop?"
    if miss.actual is not None:
        if miss.expected is None and miss.actual not in miss.case.answers.values():
            return "A question that is not in the dictionary must get `None`."
        if miss.actual in list(miss.case.answers.values()):
            return "That answer was meant for another `yield`. Look up each question."
        return (
            "The task must get the question's value in `answers`. What do you give it?"
        )
    if not source.has("_.send_value", Loop):
        return "The answer must go into `task.send_value`, in each round of the loop."
    if not miss.expected:
        return "An answer such as `0` is false, but it is still an answer."
    if questions[miss.index] in questions[: miss.index]:
        return "A question that comes again needs its answer again."
    return (
        "The answer did not arrive. Do you look up what `task.step()` has just "
        "returned, and store the answer before the next step?"
    )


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
