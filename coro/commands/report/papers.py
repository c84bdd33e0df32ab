"""One notebook that was handed in, cut down to what the report needs."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from coro.commands import layout
from coro.commands.report.files import File
from coro.commands.report.likeness import Likeness, likeness
from coro.commands.report.syllabus import Key, Syllabus
from coro.course.notebooks import names_in
from coro.course.updating.edition import handed_out, marks
from coro.course.work.answers import ODDITIES, Answer, Verdict, find_answer
from coro.course.work.definitions import fingerprint
from coro.course.work.outline import Lesson, Slot, lesson_of, lessons
from coro.course.work.records import VERDICT_TEXTS, Record, predictions, records
from coro.course.work.saved import Notebook, read

MAX_COPIES = 4  # of one answer in one notebook that are looked at


@dataclass(frozen=True)
class Mark:
    """How one answer did."""

    verdict: Verdict
    saved: Verdict
    file: str = ""
    source: str = ""
    likeness: Likeness = ""
    case: str = ""
    miss: str = ""
    finding: str = ""
    diagnosis: str = ""
    notes: tuple[str, ...] = ()

    def judged(self, record: Record) -> "Mark":
        told = {key: record[key] for key in VERDICT_TEXTS}
        return replace(self, verdict=record["status"], **told)

    def merit(self) -> tuple[int, bool]:
        """Of several answers to one exercise, the greatest counts."""
        order = ("not started", "not checked", "failed", "passed")
        return order.index(self.verdict), self.likeness != "yes"


@dataclass
class Paper:
    file: File
    lesson: Lesson | None
    # For each exercise, every cell that answers it: the likeliest comes first.
    marks: dict[Key, list[tuple[Answer, Mark]]] = field(default_factory=dict)
    picks: dict[Key, Record] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)  # names that no lesson has
    notes: list[str] = field(default_factory=list)
    # By position: the text of each code cell, and whether the student wrote it.
    code: dict[int, tuple[str, bool]] = field(default_factory=dict)
    helpers: dict[str, str] = field(default_factory=dict)

    def worked_in(self) -> set[str]:
        """The names of the lessons for which it holds any work."""
        tried = [key for key, all in self.marks.items() if is_tried(all[0][0])]
        return {lesson for lesson, _ in (*tried, *self.picks)}

    @property
    def is_touched(self) -> bool:
        return bool(self.worked_in())


def is_tried(answer: Answer) -> bool:
    return answer.index is not None and not answer.untouched


def read_paper(file: File, notebook: Notebook, syllabus: Syllabus) -> Paper:
    lesson = lesson_of(notebook, file.parts[-1])
    paper = Paper(file, lesson)
    cells = notebook["cells"]
    checked = {name for cell in cells for name in names_in(cell, "check")}
    picked = predictions(notebook)
    for each in syllabus.lessons:
        is_own = each.name in syllabus.own
        for slot in each.exercises:
            if each is lesson or is_own or slot.name in checked:
                found = [*_answers(notebook, lesson, slot, is_own)]
                key = each.name, slot.name
                if found:
                    paper.marks[key] = [
                        (answer, _mark(answer, file, key, syllabus)) for answer in found
                    ]
        for name in picked.keys() & {*each.predictions}:
            paper.picks[each.name, name] = picked[name]
    known = _names((*lessons(), *syllabus.lessons))
    asked = {r["name"] for r in records(notebook, "verdict")} | picked.keys()
    paper.unknown = sorted(asked - known)
    if paper.is_touched:
        _look_closer(paper, notebook)
    elif not (lesson or paper.marks or paper.unknown or file.parts[-1] in _handouts()):
        paper.notes.append(f"{file} is no lesson, and answers no exercise.")
    return paper


def _answers(
    notebook: Notebook, lesson: Lesson | None, slot: Slot, is_own: bool
) -> Iterator[Answer]:
    cells = [*notebook["cells"]]
    for number in range(MAX_COPIES):
        answer = find_answer({"cells": cells}, slot)
        if is_own:
            # It has no fixed place, and a lesson may use its name for something else.
            if "no check" in answer.oddities and (
                answer.index is None or (lesson and _defines(lesson.file, slot.defines))
            ):
                return
            kept = tuple(each for each in answer.oddities if each != "untagged")
            answer = replace(answer, oddities=kept)
        if not number or is_tried(answer):
            yield answer
        if answer.index is None or "copied" not in answer.oddities:
            return
        cells[answer.index] = cells[answer.index] | {"source": ""}


def _mark(answer: Answer, file: File, key: Key, syllabus: Syllabus) -> Mark:
    mark = Mark(answer.verdict, answer.verdict, str(file), answer.source)
    if answer.record:
        mark = mark.judged(answer.record)
    if is_tried(answer):
        mark = replace(mark, likeness=likeness(answer.source, syllabus.exercise(key)))
    return replace(mark, notes=tuple(ODDITIES[each] for each in answer.oddities))


def _look_closer(paper: Paper, notebook: Notebook) -> None:
    """Tell the student's cells from those that were handed out, in any version."""
    texts, ours = [mark.text for mark in marks(notebook)], set()
    if lesson := paper.lesson:
        edition = handed_out(notebook, lesson.file)
        then = edition.cells if edition else ()
        ours = _texts(lesson.file) | {mark.text for mark in then}
        code = {mark.text for mark in then if mark.kind == "code" and not mark.exercise}
        if edition and (code - _texts(lesson.file)) & {*texts}:
            paper.notes.append(
                f"{paper.file} is an older lesson, from version {edition.course}."
            )
        # A file at the top has to carry the student's name.
        if paper.file.parts[1:] and lesson.name not in paper.file.parts[-1]:
            paper.notes.append(f"{paper.file} is lesson {lesson.name}, renamed.")
    for index, cell in enumerate(notebook["cells"]):
        if cell["cell_type"] == "code":
            paper.code[index] = cell["source"], texts[index] not in ours


@cache
def _texts(file: str) -> set[str]:
    return {mark.text for mark in marks(read(layout.ROOT / "notebooks" / file))}


@cache
def _defines(file: str, name: str) -> bool:
    cells = read(layout.ROOT / "notebooks" / file)["cells"]
    return any(fingerprint(cell["source"], name) for cell in cells)


def _names(every: tuple[Lesson, ...]) -> set[str]:
    exercises = {slot.name for lesson in every for slot in lesson.exercises}
    return exercises.union(*(lesson.predictions for lesson in every))


@cache
def _handouts() -> set[str]:
    """The files that come with the course, as the playground does."""
    return {path.name for path in (layout.ROOT / "notebooks").iterdir()}
