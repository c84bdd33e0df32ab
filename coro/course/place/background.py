"""The code that a lesson builds for a prediction, for a reader who is elsewhere."""

import ast

from coro.course.checker.markup import block
from coro.course.notebooks import names_in
from coro.course.questions.prediction import Quiz
from coro.course.work.basis import Names
from coro.course.work.definitions import SCOPES, parsed
from coro.course.work.doubts import code_of
from coro.course.work.saved import Notebook
from coro.observe.messages import say


def code_behind(quiz: Quiz, lesson: Notebook) -> str:
    """The classes and functions above the question that its program needs."""
    cells = lesson["cells"]
    asks = (n for n, cell in enumerate(cells) if quiz.name in names_in(cell, "quiz"))
    above = code_of(cells[: next(asks, None)])
    needed = Names(above).reach(quiz.given)
    return "\n\n\n".join(
        ast.get_source_segment(source, node) or ""
        for source in above
        for node in getattr(parsed(source), "body", ())
        if isinstance(node, SCOPES) and node.name in needed
        if needed[node.name].source is source
    )


def background(quiz: Quiz, lesson: Notebook) -> str:
    """That code in a fold of HTML, or nothing if the program needs none."""
    if not (code := code_behind(quiz, lesson)):
        return ""
    title = say("The code from your lesson that this program uses")
    summary = f'<summary style="cursor: pointer">{title}</summary>'
    return f"<details>{summary}{block(code, python=True)}</details>"
