"""One notebook that was handed in, cut down to what the report needs."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import metadata

from coro.commands import layout
from coro.commands.report.files import File
from coro.commands.report.likeness import Likeness, likeness
from coro.commands.report.syllabus import Key, Syllabus
from coro.course.notebooks import names_in
from coro.course.updating.edition import Mark as CellMark
from coro.course.updating.edition import handed_out, is_later, marks
from coro.course.work.answers import Answer, Verdict, find_answer, oddities
from coro.course.work.outline import Lesson, Slot, lesson_of
from coro.course.work.records import VERDICT_TEXTS, Record, records
from coro.course.work.saved import Cell, Notebook, read

MAX_COPIES = 4  # of one answer in one notebook that are looked at
_VERSION = metadata.version("coro-course")


@dataclass(frozen=True)
class Mark:
    """How one answer did."""

    verdict: Verdict
    saved: Verdict
    file: str = ""
    source: str = ""
    cell: int = 0
    defines: str = ""
    is_tried: bool = False  # there is an answer, and it is not the stub
    likeness: Likeness = ""
    case: str = ""
    miss: str = ""
    finding: str = ""
    diagnosis: str = ""
    error: str = ""
    messages: str = ""  # which messages it was told, and their values, in any language
    notes: tuple[str, ...] = ()

    def judged(self, record: Record) -> "Mark":
        told = {key: record[key] for key in VERDICT_TEXTS}
        # A record of version 0.2.0 has only the words.
        texts = [told["case"], told["finding"], told["diagnosis"]]
        told["messages"] = json.dumps(record.get("messages", texts), sort_keys=True)
        told["error"] = str(record.get("error", ""))
        told["finding"] = f"{told['finding']} {told['error']}".strip()
        return replace(self, verdict=record["status"], **told)


@dataclass
class Paper:
    file: File
    lesson: Lesson | None
    # For each exercise, every cell that answers it: the likeliest comes first.
    marks: dict[Key, list[Mark]] = field(default_factory=dict)
    picks: dict[Key, list[Record]] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)  # names that no lesson has
    notes: list[str] = field(default_factory=list)
    # By position: the text of each code cell, and whether the student wrote it.
    code: dict[int, tuple[str, bool]] = field(default_factory=dict)
    notebook: Notebook = field(default_factory=dict)  # only if it checks a project
    is_project: bool = False
    python: tuple[int, ...] = ()  # the version of the kernel, if it is recorded
    digest: bytes = b""

    def add(self, lesson: Lesson, answer: Answer, syllabus: Syllabus) -> None:
        key, source = (lesson.name, answer.name), answer.source
        is_tried = _is_tried(answer)
        mark = Mark(
            verdict=answer.verdict,
            saved=answer.verdict,
            file=str(self.file),
            source=source,
            cell=answer.index or 0,
            defines=answer.defines,
            is_tried=is_tried,
            likeness=likeness(source, syllabus.exercise(key)) if is_tried else "",
            notes=tuple(oddities()[each] for each in answer.oddities),
        )
        mark = mark.judged(answer.record) if answer.record else mark
        self.marks.setdefault(key, []).append(mark)

    def tried(self) -> list[Key]:
        return [key for key, found in self.marks.items() if found[0].is_tried]

    @property
    def has_its_own_name(self) -> bool:
        return bool(self.lesson and self.file.parts[-1] == self.lesson.file)

    def worked_in(self) -> set[str]:
        """The names of the lessons for which it holds any work."""
        return {lesson for lesson, _ in (*self.tried(), *self.picks)}

    @property
    def is_touched(self) -> bool:
        return bool(self.worked_in())


def read_paper(file: File, notebook: Notebook, syllabus: Syllabus) -> Paper:
    lesson = lesson_of(notebook, file.parts[-1])
    paper = Paper(file, lesson, notebook=notebook if lesson and lesson.stages else {})
    checked = {name for cell in notebook["cells"] for name in names_in(cell, "check")}
    picked = records(notebook, "prediction")
    for each in syllabus.lessons:
        is_own = each.name in syllabus.own
        for slot in each.exercises:
            if each is lesson or is_own or slot.name in checked:
                for answer in _answers(notebook, lesson, slot, is_own):
                    paper.add(each, answer, syllabus)
        for record in picked:
            if record["name"] in each.predictions:
                paper.picks.setdefault((each.name, record["name"]), []).append(record)
    asked = {r["name"] for r in (*records(notebook, "verdict"), *picked)}
    paper.unknown = sorted(asked - syllabus.names)
    is_ours = os.path.exists(layout.ROOT / "notebooks" / file.parts[-1])
    if paper.is_touched:
        _look_closer(paper, notebook)
    elif not (lesson or paper.marks or paper.unknown or is_ours):
        paper.notes.append(f"{file} is no lesson, and answers no exercise.")
    return paper


def _answers(
    notebook: Notebook, lesson: Lesson | None, slot: Slot, is_own: bool
) -> Iterator[Answer]:
    cells = [*notebook["cells"]]
    is_first = True
    for _ in range(MAX_COPIES):
        answer = find_answer({"cells": cells}, slot)
        # A lesson's own example may have the name of the answer.
        is_example = "untagged" in answer.oddities and _is_example(
            cells[answer.index or 0], notebook, lesson
        )
        if is_own:
            # It has no fixed place, so a notebook without it lacks nothing.
            if answer.index is None and "no check" in answer.oddities:
                return
            kept = tuple(each for each in answer.oddities if each != "untagged")
            answer = replace(answer, oddities=kept)
        if not is_example and (is_first or _is_tried(answer)):
            is_first = False
            yield answer
        if answer.index is None or not (is_example or "copied" in answer.oddities):
            return
        cells[answer.index] = cells[answer.index] | {"source": ""}


def _is_example(cell: Cell, notebook: Notebook, lesson: Lesson | None) -> bool:
    """Whether the cell was handed out as it is, and not as the place for an answer."""
    if not lesson:
        return False
    edition = handed_out(notebook, lesson.file)
    ours = (*_cells(lesson.file), *(edition.cells if edition else ()))
    (mark,) = marks({"cells": [cell]})
    return any(mark.text == each.text and not each.exercise for each in ours)


def _is_tried(answer: Answer) -> bool:
    return answer.index is not None and not answer.untouched


def _look_closer(paper: Paper, notebook: Notebook) -> None:
    """Tell the student's cells from those that were handed out, in any version."""
    texts, ours = [mark.text for mark in marks(notebook)], set()
    if lesson := paper.lesson:
        edition = handed_out(notebook, lesson.file)
        then = edition.cells if edition else ()
        now = {mark.text for mark in _cells(lesson.file)}
        ours = now | {mark.text for mark in then}
        code = {mark.text for mark in then if mark.kind == "code" and not mark.exercise}
        # A translation has other comments too, but is of this version.
        is_older = edition and is_later(_VERSION, edition.course)
        if edition and is_older and (code - now) & {*texts}:
            paper.notes.append(
                f"{paper.file} is an older lesson, from version {edition.course}."
            )
        # A file at the top has to carry the student's name.
        if paper.file.parts == (lesson.file,):
            paper.notes.append(f"{paper.file} has no student's name.")
        if paper.file.parts[1:] and lesson.name not in paper.file.parts[-1]:
            paper.notes.append(f"{paper.file} is lesson {lesson.name}, renamed.")
    match notebook["metadata"]:
        case {"language_info": {"version": str(version)}}:
            paper.python = (*map(int, re.findall(r"[0-9]{1,3}", version)[:2]),)
    for index, cell in enumerate(notebook["cells"]):
        if cell["cell_type"] == "code":
            paper.code[index] = cell["source"], texts[index] not in ours


@cache
def _cells(file: str) -> list[CellMark]:
    return marks(read(layout.ROOT / "notebooks" / file))
