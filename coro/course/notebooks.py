"""The exercises and quizzes that a notebook holds."""

import copy
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from coro.course.catalog import lookup

Notebook = TypeVar("Notebook", bound=dict[str, Any])


def names_in(cell: dict[str, Any], function: str) -> list[str]:
    """The names that a code cell gives to `function`, such as "check" or "quiz"."""
    if cell["cell_type"] != "code":
        return []
    pattern = rf"""^[^#\n]*?\b{function}\(\s*["']([^"']+)["']"""
    return re.findall(pattern, "".join(cell["source"]), re.MULTILINE)


def exercise_cells(notebook: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each cell tagged `exercise`, with the name that the next code cell checks."""
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for index, cell in enumerate(cells):
        if "exercise" in cell["metadata"].get("tags", ()):
            last = index + 1 == len(cells)
            names = [] if last else names_in(cells[index + 1], "check")
            if not names:
                start = "".join(cell["source"]).partition("\n")[0]
                raise ValueError(
                    f"The exercise cell that starts {start!r} must be followed by "
                    'a code cell with check("name", answer).'
                )
            yield names[0], cell


def solved(notebook: Notebook) -> Notebook:
    """A copy of `notebook` with the solution in each exercise cell."""
    notebook = copy.deepcopy(notebook)
    for name, cell in exercise_cells(notebook):
        cell.update(source=lookup(name).code, outputs=[], execution_count=None)
    return notebook
