"""What each lesson asks of a learner, and which lesson a notebook is.

The browser has no `notebooks/` to look in, so scripts/outline.py keeps the facts in
`outline.json`. What the lessons of today cannot tell is in `history.json`.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from coro.course.work.definitions import definitions
from coro.course.work.saved import Notebook

FILE = Path(__file__).with_name("outline.json")
HISTORY = FILE.with_name("history.json")

_ASKS = re.compile(r"""\b(?:check|quiz)\(\s*["']([^"'\n]+)["']""")
_NUMBERED = re.compile(r"(?:l|lesson)?(\d\d)-\S* # \1 · ")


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

    def is_stub(self, source: str, name: str = "") -> bool:
        """Whether the code defines the answer, or `name`, as it was handed out."""
        found = (definitions(source) or {}).get(name or self.defines)
        return bool(found and (found.blank or found.fingerprint in self.stubs))


@dataclass(frozen=True)
class Lesson:
    name: str  # such as "06_scheduler"
    title: str  # such as "06 · The scheduler"
    exercises: Sequence[Slot]
    predictions: Sequence[str]
    optional: Sequence[str] = ()  # the exercises and predictions under "Going further"
    needs_install: Sequence[str] = ()  # the exercises that a browser cannot check
    stages: Sequence[str] = ()  # of its project, each checked on a file

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"


@cache
def history() -> dict[str, Any]:
    """The `stubs` of every version, and all that 0.1.0 handed out with no stamps."""
    return dict(json.loads(HISTORY.read_bytes()))


@cache
def lessons() -> tuple[Lesson, ...]:
    """In the order of the course."""

    def slot(entry: dict[str, Any]) -> Slot:
        return Slot(**entry, stubs=history()["stubs"].get(entry["name"], ()))

    return tuple(
        Lesson(**entry | {"exercises": [*map(slot, entry["exercises"])]})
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
    # A translated title keeps its number, and its cell keeps its id.
    numbers = {
        found[1]
        for cell in notebook["cells"]
        if (found := _NUMBERED.match(f"{cell.get('id')} {cell['source']}"))
    }
    asked = {name for c in notebook["cells"] for name in _ASKS.findall(c["source"])}

    def likeness(lesson: Lesson) -> float:
        names = {*lesson.predictions, *lesson.stages}
        names |= {slot.name for slot in lesson.exercises}
        has_title = lesson.title in titles or lesson.name[:2] in numbers
        return len(names & asked) / max(len(names), 1) + 0.6 * has_title

    best = max(lessons(), key=likeness)
    if likeness(best) > 0.5:
        return best
    return next((each for each in lessons() if each.file == file_name), None)
