"""Answering what a task yields."""

from typing import Any, NamedTuple

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson05.built import Task
from coro.course.lessons.lesson05.through_step import require_step
from coro.requests import Steps


class Talk(NamedTuple):
    questions: tuple[str | None, ...]
    answers: dict[str, object]


def asking(questions: tuple[str | None, ...], log: Log) -> Steps:
    for question in questions:
        where = "a bare `yield`" if question is None else f"`yield {question!r}`"
        log.value(f"the value of {where}", (yield question))
    require_step(log)
    return "thank you"


def probe(answer: Any, case: Talk, log: Log) -> None:
    task = Task(1, asking(case.questions, log))
    log.value("the value that you return", answer(task, case.answers))
    log.value("`task.done`", task.done, tag="done")


def diagnose(miss: Miss) -> str | None:
    if isinstance(miss.error, KeyError):
        return "Not all that is yielded is in the dictionary. The rest get `None`."
    if isinstance(miss.error, TypeError) and "just-started" in str(miss.error):
        return "The first step can take no value. Let the task ask before you answer."
    if isinstance(miss.error, TypeError) and "step() takes" in str(miss.error):
        return "`step` takes no argument. Leave the answer in `task.send_value` first."
    if (
        isinstance(miss.error, StopIteration)
        or miss.expected_tag == "done"
        or miss.kind == "rule"
    ):
        return "Go through `task.step()`, which catches the ending and keeps it."
    if miss.kind != "differs":
        return None
    if miss.index < len(miss.case.questions) and miss.how == "is":
        if miss.actual is None and not miss.expected and miss.expected is not None:
            return "An answer such as `0` is false, but it is still an answer."
        if (
            miss.actual is None
            and miss.case.questions[miss.index] in (miss.case.questions[: miss.index])
        ):
            return "A question that comes again needs its answer again."
        if miss.actual is None:
            return (
                "The answer did not arrive. Put it in `task.send_value` after the step "
                "that asks, and go on stepping until the task is done."
            )
        return "That answer was meant for another `yield`. Look each question up anew."
    return "Once the task is done, return `task.result`."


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
