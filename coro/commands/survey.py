"""What a learner's folder holds, beside what the course would hand out today."""

import json
import os
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import mode
from typing import Any

from coro.commands.folders import write_whole
from coro.commands.layout import LEDGER
from coro.commands.material import Course
from coro.course.updating.edition import (
    FORMAT,
    Edition,
    digest,
    handed_out,
    is_later,
    marks,
    stamp_of,
)
from coro.course.work.outline import history, lesson_of, lessons
from coro.course.work.saved import Notebook, read_folder
from coro.languages import LANGUAGES


@dataclass(frozen=True)
class Held:
    """A notebook that is one of the lessons, whatever its file is called."""

    path: Path
    lesson: str
    notebook: Notebook
    handed: Edition | None

    def is_ahead_of(self, course: Course) -> bool:
        return bool(self.handed and is_later(self.handed.course, course.version))

    def is_behind(self, course: Course) -> bool:
        return not self.handed or self.handed.is_behind(course.editions[self.lesson])


class Survey:
    """It only reads, until `write_ledger`."""

    def __init__(self, folder: Path, course: Course) -> None:
        self.folder, self.course = folder, course
        self.ledger = _read_ledger(folder / LEDGER)
        notebooks, self.unreadable = read_folder(folder)
        found = [self._identify(*each) for each in notebooks.items()]
        self.held = [held for held in found if held]

    @property
    def is_ahead(self) -> bool:
        return is_later(self.ledger["course"], self.course.version)

    def missing(self) -> dict[str, bytes]:
        """The lessons come last, so that none is there without what it needs."""
        present = {held.lesson for held in self.held}
        others = self.course.others()
        return {
            name: others[name] if name in others else self.course.lesson_file(name)
            for name in [*others, *self.course.lessons]
            if name not in present and not os.path.lexists(self.folder / name)
        }

    def old_files(self) -> list[str]:
        """Those besides the lessons that the course has changed since."""
        return [
            name
            for name, content in self.course.others().items()
            if self._handed_digest(name) != digest(content)
            and self._digest(name) not in (None, digest(content))
            and not self.is_ahead
        ]

    def is_edited(self, name: str) -> bool:
        return self._digest(name) != self._handed_digest(name)

    def is_solved(self) -> bool:
        """Whether it is a teacher's copy, made with `--solutions`."""
        stamps = [held.handed.solved for held in self.held if held.handed]
        # Only 0.1.0 did not say. A learner's answers may be the solutions too.
        texts = {
            mark.text
            for held in self.held
            if held.handed and (held.handed.solved or held.handed.course == "0.1.0")
            for mark in marks(held.notebook)
        }
        solutions = [text in texts for text in history()["solutions"]]
        return sum(stamps) > len(stamps) / 2 or sum(solutions) > len(solutions) * 0.9

    def language(self) -> str:
        """That of most of its lessons, or the course's if it has none."""
        known = [held.handed.language for held in self.held if held.handed]
        return mode([*filter(LANGUAGES.get, known)] or [self.course.language])

    def has_update(self) -> bool:
        """Quick, since it looks up no solutions to compare a solved lesson with."""

        projects = {lesson.file for lesson in lessons() if lesson.stages}

        def around_answers(edition: Edition) -> list[str]:
            # To solve a project changes the code that checks it.
            kinds = ["code"] if edition.lesson in projects else []
            return [
                m.text for m in edition.cells if not (m.exercise or m.kind in kinds)
            ]

        def is_news(held: Held) -> bool:
            ours = self.course.editions[held.lesson]
            if held.handed and held.handed.solved != ours.solved:
                return around_answers(held.handed) != around_answers(ours)
            return True

        behind = [held for held in self.held if held.is_behind(self.course)]
        return any(map(is_news, behind)) or bool(self.old_files())

    def write_ledger(self, offered: Container[str] = ()) -> None:
        """Note what the folder has been given. `offered` went beside edited files."""
        ledger = {key: dict(self.ledger[key]) for key in ("files", "lessons")}
        for name, content in self.course.others().items():
            if name in offered or self._digest(name) == digest(content):
                ledger["files"][name] = digest(content)
        for held in self.held:
            if stamp := stamp_of(held.notebook):
                ledger["lessons"][held.lesson] = stamp.stamp()
        course = self.ledger["course"] if self.is_ahead else self.course.version
        facts = ledger | {
            "version": FORMAT,
            "course": course,
            "language": self.language(),
        }
        if facts != self.ledger:
            write_whole(
                self.folder / LEDGER, json.dumps(facts, sort_keys=True).encode()
            )

    def _digest(self, name: str) -> str | None:
        try:
            return digest((self.folder / name).read_bytes())
        except OSError:
            return None

    def _handed_digest(self, name: str) -> object:
        return self.ledger["files"].get(name) or history()["files"].get(name)

    def _identify(self, path: Path, notebook: Notebook) -> Held | None:
        name = path.name
        if stamp := stamp_of(notebook):
            name = stamp.lesson
        elif lesson := lesson_of(notebook, name):
            name = lesson.file
        if name not in self.course.lessons:
            return None
        handed = handed_out(notebook, name, self.ledger["lessons"].get(name))
        edition = handed or self.course.editions[name]
        if name != path.name and edition.is_cut_to_notes(notebook):
            return None
        return Held(path, name, notebook, handed)


def _read_ledger(path: Path) -> dict[str, Any]:
    """Without one, more is taken for the learner's own work, so nothing is lost."""
    with suppress(OSError, ValueError):
        match json.loads(path.read_bytes()):
            case {"course": str(), "files": dict(), "lessons": dict()} as ledger:
                return dict(ledger)
    return {"course": "", "files": {}, "lessons": {}}
