"""What each lesson asks of a learner, and which lesson a notebook is.

The browser has no `notebooks/` to look in, so scripts/refresh.py keeps the facts in
`outline.json`.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from coro.course.work.saved import Notebook

FILE = Path(__file__).with_name("outline.json")

_ASKS = re.compile(r"""\b(?:check|quiz)\(\s*["']([^"'\n]+)["']""")


@dataclass(frozen=True)
class Slot:
    """The place for an answer to one exercise."""

    name: str
    defines: str  # the name of the function or class that the learner writes
    cell: str = ""  # the id of its cell
    stubs: Sequence[str] = ()  # fingerprints of what any version has handed out
    # Only a teacher's exercise has these.
    variable: str = ""  # that holds it
    module: str = ""  # that has the variable
    mark: str = ""  # a fingerprint of its solution and its cases


@dataclass(frozen=True)
class Lesson:
    name: str  # such as "06_scheduler"
    title: str  # such as "06 · The scheduler"
    exercises: Sequence[Slot]
    predictions: Sequence[str]
    optional: Sequence[str] = ()  # the exercises and predictions under "Going further"
    needs_install: Sequence[str] = ()  # the exercises that a browser cannot check

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"


@cache
def lessons() -> tuple[Lesson, ...]:
    """In the order of the course."""
    return tuple(
        Lesson(**entry | {"exercises": [Slot(**slot) for slot in entry["exercises"]]})
        for entry in json.loads(FILE.read_bytes())
    )


@cache
def slots() -> dict[str, Slot]:
    """Those of all the lessons, by name."""
    return {slot.name: slot for lesson in lessons() for slot in lesson.exercises}


def titles_in(notebook: Notebook) -> list[str]:
    """Its headings of the first level."""
    texts = [c["source"] for c in notebook["cells"] if c["cell_type"] == "markdown"]
    return [t.strip() for text in texts for t in re.findall(r"(?m)^# (.+)", text)]


def lesson_of(notebook: Notebook, file_name: str = "") -> Lesson | None:
    """The lesson whose title, exercises and predictions the notebook has.

    The title, or most of the questions, are enough. The file's name counts only if the
    contents say nothing, so a page of notes that tries one exercise is no lesson.
    """
    titles = titles_in(notebook)
    asked = {name for c in notebook["cells"] for name in _ASKS.findall(c["source"])}

    def likeness(lesson: Lesson) -> float:
        names = {*lesson.predictions, *(slot.name for slot in lesson.exercises)}
        return len(names & asked) / max(len(names), 1) + 0.6 * (lesson.title in titles)

    best = max(lessons(), key=likeness)
    if likeness(best) > 0.5:
        return best
    return next((each for each in lessons() if each.file == file_name), None)
