"""The class as one table: a row for each student, and a column for each exercise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from coro.commands.report.homework import Student
from coro.commands.report.papers import Mark, is_tried
from coro.commands.report.picks import first_picks
from coro.commands.report.students import kept_apart
from coro.commands.report.syllabus import Key, Syllabus
from coro.course.work.outline import Lesson, Slot
from coro.course.work.records import Record


@dataclass(frozen=True)
class Row:
    student: str
    marks: list[Mark]  # one for each column
    picks: dict[Key, Record]
    notes: list[str]


@dataclass(frozen=True)
class Results:
    syllabus: Syllabus
    lessons: list[Lesson]
    few: set[str]  # lessons in which only a few have worked; they come last
    columns: list[Key]
    rows: list[Row]
    apart: list[list[str]]  # rows that may be one student's
    strays: Sequence[str]
    unknown: bool  # some notebooks hold questions that the syllabus lacks
    rechecked: bool
    may_be_canvas: bool


def tabulate(
    students: list[Student],
    syllabus: Syllabus,
    strays: list[str],
    *,
    rechecked: bool,
    may_be_canvas: bool,
) -> Results:
    papers = [paper for student in students for paper in student.papers]
    # Students hand in whole courses, so a lesson that nobody touched was not set.
    workers = Counter(
        name
        for student in students
        for name in {name for paper in student.papers for name in paper.worked_in()}
    )
    names = syllabus.chosen | workers.keys()
    names = names or {paper.lesson.name for paper in papers if paper.lesson}
    shown = [each for each in syllabus.lessons if each.name in {*names, *syllabus.own}]
    few = {name for name, n in workers.items() if 4 * n < max(workers.values())}
    few -= {*syllabus.chosen, *syllabus.own}
    shown.sort(key=lambda lesson: lesson.name in few)
    columns = [(each.name, slot.name) for each in shown for slot in each.exercises]
    picks = first_picks(students, syllabus)
    rows = [_row(student, shown, picks[student.name]) for student in students]
    _note_shared_passes(rows, columns)
    return Results(
        syllabus=syllabus,
        lessons=shown,
        few=few,
        columns=columns,
        rows=rows,
        apart=kept_apart(students),
        strays=strays,
        unknown=any(paper.unknown for paper in papers),
        rechecked=rechecked,
        may_be_canvas=may_be_canvas,
    )


def _row(student: Student, shown: list[Lesson], picks: dict[Key, Record]) -> Row:
    notes = [*student.notes]
    for paper in student.papers:
        notes += paper.notes
        if paper.unknown:
            names = ", ".join(paper.unknown)
            notes.append(f"{paper.file} has {names}, which the course lacks.")
    marks = []
    odd: dict[str, list[str]] = {}
    for lesson in shown:
        for slot in lesson.exercises:
            marks.append(mark := _mark(student, lesson, slot))
            for note in mark.notes if mark.file else ():
                odd.setdefault(note, []).append(slot.name)
    notes += [f"{', '.join(names)}: {note}." for note, names in odd.items()]
    return Row(student.name, marks, picks, notes)


def _mark(student: Student, lesson: Lesson, slot: Slot) -> Mark:
    """The answer that its check is given counts. No other lends it a verdict."""
    key = lesson.name, slot.name
    papers = sorted(student.papers, key=lambda paper: paper.lesson is not lesson)
    found = [each for paper in papers for each in paper.marks.get(key, ())]
    if tries := [mark for answer, mark in found if is_tried(answer)]:
        first = tries[0]
        if first.verdict == "failed" and any(t.verdict == "passed" for t in tries):
            why = "one version of the answer passes, and another fails"
            return replace(first, verdict="not checked", notes=(*first.notes, why))
        return first
    if found:
        return found[0][1]
    if slot.defines in student.in_scripts:
        why = "it is in a Python file, and only notebooks are read"
    elif student.has_unreadable:
        why = "no file that can be read has it"
    else:
        return Mark("not started", "not started", notes=("not handed in",))
    return Mark("not checked", "not checked", notes=(why,))


def _note_shared_passes(rows: list[Row], columns: list[Key]) -> None:
    """This shows a teacher's own answer, left in the notebook that was handed out."""
    checks = Counter(each for row in rows for each in _passes(row, columns))
    for row in rows:
        shared = [key[1] for key, at in _passes(row, columns) if checks[key, at] > 1]
        if shared:
            row.notes.append(
                f"{', '.join(shared)}: another row has the same check, made at the "
                "same moment, so the answer came with a copy of the notebook."
            )


def _passes(row: Row, columns: list[Key]) -> list[tuple[Key, str]]:
    marks = zip(columns, row.marks, strict=True)
    return [(key, mark.at) for key, mark in marks if mark.at and mark.saved == "passed"]
