"""Run a lesson's cells in this process, so that tests can use what the lesson builds.

lesson = run_lesson("06")                   # or run_lesson("06", until="class Task")
lesson.Scheduler                            # a name, as the last cell left it
lesson.printed("spawn(hog(")                # what the one cell with this text printed
lesson.shown("Stepper(trace)")              # the value of that cell's last line
"""

import ast
import asyncio
import contextlib
import inspect
import io
import linecache
from pathlib import Path
from typing import NamedTuple

import matplotlib
import nbformat
from IPython.display import display

from coro.course.notebooks import names_in

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def read_lesson(number):
    """The committed notebook whose file name starts with `number`."""
    (path,) = (path for path in LESSONS if path.name.startswith(number))
    return nbformat.read(path, as_version=4)


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", ())


def verdicts(notebook):
    """The name in each `check` cell, and the text that the cell shows."""
    return [
        (name, "".join(o.get("data", {}).get("text/plain", "") for o in cell.outputs))
        for cell in notebook.cells
        for name in names_in(cell, "check")
    ]


class Ran(NamedTuple):
    source: str
    printed: str
    shown: object


class Lesson:
    """`.namespace` holds the lesson's names, which are also attributes."""

    def __init__(self):
        self.namespace = {"__name__": "__main__", "display": display}
        self.ran = []

    def __getattr__(self, name):
        try:
            return self.namespace[name]
        except KeyError:
            raise AttributeError(f"the lesson defines no {name!r}") from None

    def printed(self, text):
        return self._cell_with(text).printed

    def shown(self, text):
        return self._cell_with(text).shown

    def _cell_with(self, text):
        cells = [cell for cell in self.ran if text in cell.source]
        assert len(cells) == 1, f"{len(cells)} cells hold {text!r}"
        return cells[0]


def run_lesson(number, until=None):
    """Run a lesson to its end, or through the first code cell that holds `until`."""
    matplotlib.use("agg")
    lesson = Lesson()
    with asyncio.Runner() as runner:
        for index, cell in enumerate(read_lesson(number).cells):
            # A magic needs IPython, so it is left to nbval.
            if cell.cell_type != "code" or cell.source.startswith("%"):
                continue
            shown = None
            expected = [BaseException] if tagged(cell, "raises-exception") else []
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                with contextlib.suppress(*expected):
                    name = f"<lesson {number}, cell {index}>"
                    shown = _run(cell.source, name, lesson.namespace, runner)
            lesson.ran.append(Ran(cell.source, printed.getvalue(), shown))
            if until is not None and until in cell.source:
                return lesson
    assert until is None, f"no cell holds {until!r}"
    return lesson


def _run(source, name, namespace, runner):
    # Steppers and tracebacks find a cell's lines here, as they do under IPython.
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    body = ast.parse(source, name).body
    last = body.pop().value if body and isinstance(body[-1], ast.Expr) else None
    parts = [(ast.Module(body, []), "exec")]
    parts += [(ast.Expression(last), "eval")] if last else []
    for tree, mode in parts:
        code = compile(tree, name, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        value = eval(code, namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            value = runner.run(value)
    return value
