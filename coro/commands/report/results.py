"""The class as one table: a row for each student, and a column for each exercise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from coro.commands.report.homework import Student
from coro.commands.report.papers import Mark, Paper
from coro.commands.report.syllabus import Key, Syllabus
from coro.course.work.answers import Verdict
from coro.course.work.outline import Lesson
from coro.course.work.records import Record, time_of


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
    strays: Sequence[str]
    unknown: bool  # some notebooks hold questions that the syllabus lacks
    rechecked: bool


def tabulate(
    students: list[Student], syllabus: Syllabus, strays: list[str], *, rechecked: bool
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
    rows = [_row(student, shown, columns) for student in students]
    unknown = any(paper.unknown for paper in papers)
    return Results(syllabus, shown, few, columns, rows, strays, unknown, rechecked)


def _row(student: Student, shown: list[Lesson], columns: list[Key]) -> Row:
    papers, notes = student.papers, [*student.notes]
    for paper in papers:
        notes += paper.notes
        if paper.unknown:
            names = ", ".join(paper.unknown)
            notes.append(f"{paper.file} has {names}, which the course lacks.")
    for lesson in shown:
        versions = [str(p.file) for p in papers if lesson.name in p.worked_in()]
        if len(versions) > 1:
            notes.append(
                f"Work on {lesson.name} is in {', '.join(versions)}. The best answer "
                "to each exercise counts."
            )
    marks = [_best(student, key) for key in columns]
    odd: dict[str, list[str]] = {}
    for (_, name), mark in zip(columns, marks, strict=True):
        for note in mark.notes if mark.file else ():
            odd.setdefault(note, []).append(name)
    notes += [f"{', '.join(names)}: {note}." for note, names in odd.items()]
    return Row(student.name, marks, _first_picks(papers), notes)


def _best(student: Student, key: Key) -> Mark:
    marks = []
    for paper in student.papers:
        if tries := [mark for _, mark in paper.marks.get(key, ())]:
            # Of equals, the first is the likeliest, and has seen all of the copies.
            best = max(tries, key=Mark.merit)
            notes = tuple(dict.fromkeys((*tries[0].notes, *best.notes)))
            marks.append(replace(best, notes=notes))
    verdict: Verdict = "not checked" if student.has_unreadable else "not started"
    why = (
        "no file that can be read has it" if student.has_unreadable else "not handed in"
    )
    return max(marks, key=Mark.merit, default=Mark(verdict, verdict, notes=(why,)))


def _first_picks(papers: list[Paper]) -> dict[Key, Record]:
    picks = [each for paper in papers for each in paper.picks.items()]
    return dict(sorted(picks, key=lambda each: time_of(each[1]), reverse=True))
