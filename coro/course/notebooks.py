"""The exercises and quizzes that a notebook holds."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, TypeVar

from coro.course.catalog import homes, lookup, lookup_task
from coro.course.checker.project import Stage
from coro.course.work.definitions import parsed

Notebook = TypeVar("Notebook", bound=dict[str, Any])


def names_in(cell: dict[str, Any], function: str) -> list[str]:
    """The names that a code cell gives to `function`, such as "check" or "quiz"."""
    given = [getattr(argument, "value", None) for argument in _asked(cell, function)]
    return [name for name in given if isinstance(name, str)]


def _asked(cell: dict[str, Any], function: str) -> list[ast.expr]:
    """The first argument of each call of `function`, in the order of the text."""
    source = "".join(cell["source"])
    tree = cell["cell_type"] == "code" and function in source and parsed(source)
    found = []
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [first, *_]):
                found += [first] if name == function else []
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def exercise_cells(notebook: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each cell for an exercise of the course, with the name that the next checks."""
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for index, cell in enumerate(cells):
        if "exercise" in cell["metadata"].get("tags", ()):
            after = cells[index + 1 : index + 2]
            names = [name for each in after for name in names_in(each, "check")]
            # A teacher's own exercise is a variable, which only a kernel can follow.
            if not names and any(_asked(each, "check") for each in after):
                continue
            if not names:
                start = "".join(cell["source"]).partition("\n")[0]
                raise ValueError(
                    f"The exercise cell that starts {start!r} must be followed by "
                    'a code cell with check("name", answer).'
                )
            yield names[0], cell


def stage_cells(notebook: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each cell that checks a stage of a project, with the name of that stage."""
    checks = [(n, cell) for cell in notebook["cells"] for n in names_in(cell, "check")]
    stages = homes(Stage) if checks else {}
    return ((name, cell) for name, cell in checks if name in stages)


def solved(notebook: Notebook) -> Notebook:
    """A copy of `notebook` with the solution in each exercise cell."""
    notebook = copy.deepcopy(notebook)
    for name, cell in exercise_cells(notebook):
        cell.update(source=lookup(name).code, outputs=[], execution_count=None)
        # A solution is too long for its task's slide, and the room should try first.
        slideshow = cell["metadata"].get("slideshow", {})
        if slideshow.get("slide_type") in ("", "fragment"):
            slideshow["slide_type"] = "slide"
    _solve_project(notebook)
    return notebook


def _solve_project(notebook: dict[str, Any]) -> None:
    """The solution gets a file of its own, so it never replaces a learner's."""
    if not (stages := list(stage_cells(notebook))):
        return
    for _, cell in stages:
        cell["source"] = "".join(cell["source"]).replace('.py"', '_solved.py"')
    name, first = stages[0]
    file = first["source"].split('"')[-2]
    writer = copy.deepcopy(first)
    source = f"%%writefile {file}\n{lookup_task(name).code}"
    writer.update(id=f"{first['id']}-file", source=source, outputs=[])
    writer.update(execution_count=None, metadata={"slideshow": {"slide_type": "skip"}})
    notebook["cells"].insert(notebook["cells"].index(first), writer)
