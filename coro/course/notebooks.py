"""The exercises and quizzes that a notebook holds."""

import copy
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from coro.course.catalog import lookup

Notebook = TypeVar("Notebook", bound=dict[str, Any])

# A teacher's own exercise is given by a variable, which only a kernel can follow.
_OWN = re.compile(r"^[^#\n]*?\bcheck\(\s*\w", re.MULTILINE)


def names_in(cell: dict[str, Any], function: str) -> list[str]:
    """The names that a code cell gives to `function`, such as "check" or "quiz"."""
    if cell["cell_type"] != "code":
        return []
    pattern = rf"""^[^#\n]*?\b{function}\(\s*["']([^"']+)["']"""
    return re.findall(pattern, "".join(cell["source"]), re.MULTILINE)


def exercise_cells(notebook: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each cell for an exercise of the course, with the name that the next checks."""
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for index, cell in enumerate(cells):
        if "exercise" in cell["metadata"].get("tags", ()):
            after = cells[index + 1 : index + 2]
            names = [name for each in after for name in names_in(each, "check")]
            if not names and any(_OWN.search("".join(c["source"])) for c in after):
                continue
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
        # A solution is too long for its task's slide, and the room should try first.
        slideshow = cell["metadata"].get("slideshow", {})
        if slideshow.get("slide_type") in ("", "fragment"):
            slideshow["slide_type"] = "slide"
    return notebook
