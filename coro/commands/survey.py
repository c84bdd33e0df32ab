"""What a learner's folder holds, beside what the course would hand out today."""

import json
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from coro.commands.errors import warn
from coro.commands.folders import write_whole
from coro.commands.layout import LEDGER, ledger_of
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
from coro.course.work.outline import history, lesson_of
from coro.course.work.saved import Notebook, read_folder
from coro.languages import ENGLISH, LANGUAGES


class Held(NamedTuple):
    """A notebook that is one of the lessons, whatever its file is called."""

    path: Path
    lesson: str
    notebook: Notebook
    handed: Edition | None


class Survey:
    """`source` is the course in English. The folder is to have it in `language`."""

    def __init__(self, folder: Path, source: Course, language: str | None) -> None:
        self.folder, self.source = folder, source
        self.ledger = ledger_of(folder)
        notebooks, self.unreadable = read_folder(folder)
        found = [self._identify(*each) for each in notebooks.items()]
        self.held = [held for held in found if held]
        for held in self.held:
            if stamp := stamp_of(held.notebook):
                self.ledger["lessons"][held.lesson] = stamp.stamp()
        spoken = [held.handed.language for held in self.held if held.handed]
        self.own_language = mode([*filter(LANGUAGES.get, spoken)] or [ENGLISH])
        self.language = language or self.own_language
        self.is_ahead = is_later(self.ledger["course"], source.version)

    @cached_property
    def plain(self) -> Course:
        return self.source.in_language(self.language)

    @cached_property
    def solved(self) -> Course:
        return self.source.with_solutions().in_language(self.language)

    def old_lessons(self, *, solving: bool) -> Iterator[tuple[Held, Course]]:
        """Each that is behind, with the course to renew it from."""
        for held in self.held:
            is_solved = solving or (held.handed and held.handed.solved)
            course = self.solved if is_solved else self.plain
            if not held.handed or held.handed.is_behind(course.editions[held.lesson]):
                yield held, course

    def old_files(self) -> dict[str, bytes]:
        """The new content of the other files that the course has changed since."""
        return {
            name: content
            for name, content in self.plain.others().items()
            if self._handed_digest(name) != digest(content)
            and self._digest(name) not in (None, digest(content))
            and not self.is_ahead
        }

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

    def name_unreadable(self) -> None:
        fresh = "To get a fresh one, move it to another folder and run this again."
        for path, fault in self.unreadable.items():
            left = f"{path} {fault}. It is left as it is."
            warn(f"{left} {fresh}" if path.name in self.source.lessons else left)

    def add_missing(self, *, solving: bool) -> tuple[list[str], list[str]]:
        """Write the other files that the folder lacks, then the lessons. Gives both."""
        course = self.solved if solving else self.plain
        others, held = course.others(), {each.lesson for each in self.held}
        files = [name for name in others if self._lacks(name)]
        lessons = [n for n in course.lessons if n not in held and self._lacks(n)]
        for name in files:
            write_whole(self.folder / name, others[name])
        for name in lessons:
            write_whole(self.folder / name, course.lesson_file(name))
            self.ledger["lessons"][name] = course.editions[name].stamp()
        return files, lessons

    def write_ledger(self) -> None:
        for name, content in self.plain.others().items():
            if self._digest(name) == digest(content):
                self.ledger["files"][name] = digest(content)
        self.ledger.update(version=FORMAT, language=self.language)
        if not self.is_ahead:
            self.ledger["course"] = self.source.version
        if self.ledger != ledger_of(self.folder):
            text = json.dumps(self.ledger, sort_keys=True)
            write_whole(self.folder / LEDGER, text.encode())

    def _lacks(self, name: str) -> bool:
        return not os.path.lexists(self.folder / name)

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
        if name not in self.source.lessons:
            return None
        handed = handed_out(notebook, name, self.ledger["lessons"].get(name))
        edition = handed or self.source.editions[name]
        if name != path.name and edition.is_cut_to_notes(notebook):
            return None
        return Held(path, name, notebook, handed)
