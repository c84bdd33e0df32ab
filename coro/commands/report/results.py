"""The class as one table: a row for each student, and a column for each exercise."""

from collections import Counter
from dataclasses import dataclass, replace

from coro.commands.report.homework import Student
from coro.commands.report.papers import Mark, is_tried
from coro.commands.report.picks import first_picks
from coro.commands.report.students import kept_apart
from coro.commands.report.syllabus import Key, Syllabus, keys_of
from coro.course.work.outline import Lesson
from coro.course.work.records import Record


@dataclass(frozen=True)
class Row:
    student: str
    marks: list[Mark]  # one for each column
    picks: dict[Key, Record]
    notes: list[str]
    total: int
    listed: tuple[str, ...]  # their cells in the class list


@dataclass(frozen=True)
class Results:
    syllabus: Syllabus
    lessons: list[Lesson]
    few: set[str]  # lessons in which only a few have worked; they come last
    columns: list[Key]
    rows: list[Row]
    apart: list[list[str]]  # rows that may be one student's
    strays: list[str]
    unknown: bool  # some notebooks hold questions that the syllabus lacks
    rechecked: bool
    counted: list[Key]  # the columns that make the total
    headings: list[str]  # of the class list, if there is one


def lessons_shown(students: list[Student], syllabus: Syllabus) -> dict[str, int]:
    """By name, with the number of students who worked in each."""
    # Students hand in whole courses, so a lesson that nobody touched was not set.
    workers = Counter(
        name
        for student in students
        for name in {name for paper in student.papers for name in paper.worked_in()}
    )
    names = syllabus.chosen | workers.keys()
    names = names or {p.lesson.name for s in students for p in s.papers if p.lesson}
    return {name: workers[name] for name in {*names, *syllabus.own}}


def tabulate(
    students: list[Student],
    syllabus: Syllabus,
    strays: list[str],
    headings: list[str],
    rechecked: bool,
) -> Results:
    workers, named = (
        lessons_shown(students, syllabus),
        {*syllabus.chosen, *syllabus.own},
    )
    few = {name for name, n in workers.items() if 4 * n < max(workers.values())} - named
    shown = [each for each in syllabus.lessons if each.name in workers]
    shown.sort(key=lambda lesson: lesson.name in few)
    columns = [key for lesson in shown for key in keys_of(lesson)]
    counted = [key for key in columns if key[0] in (named or workers.keys() - few)]
    picks = zip(students, first_picks(students, syllabus), strict=True)
    return Results(
        syllabus=syllabus,
        lessons=shown,
        few=few,
        columns=columns,
        rows=[_row(student, own, columns, counted) for student, own in picks],
        apart=kept_apart(students),
        strays=strays,
        unknown=any(paper.unknown for each in students for paper in each.papers),
        rechecked=rechecked,
        counted=counted,
        headings=headings,
    )


def _row(
    student: Student, picks: dict[Key, Record], columns: list[Key], counted: list[Key]
) -> Row:
    notes = [*student.notes]
    for paper in student.papers:
        notes += paper.notes
        if paper.unknown:
            names = ", ".join(paper.unknown)
            notes.append(f"{paper.file} has {names}, which the course lacks.")
    marks = {key: _mark(student, key) for key in columns}
    odd: dict[str, list[str]] = {}
    for key, mark in marks.items():
        for note in mark.notes if mark.file else ():
            odd.setdefault(note, []).append(key[1])
    notes += [f"{', '.join(names)}: {note}." for note, names in odd.items()]
    total = sum(marks[key].verdict == "passed" for key in counted)
    return Row(
        student.name, [*marks.values()], picks, notes, total, student.owner.listed
    )


def _mark(student: Student, key: Key) -> Mark:
    """The answer that its check is given counts. No other lends it a verdict."""
    papers = [paper for paper in student.papers if key in paper.marks]
    papers.sort(key=lambda paper: getattr(paper.lesson, "name", "") != key[0])
    papers.sort(key=lambda paper: paper.file.attempt, reverse=True)
    tried = [(p.file, m) for p in papers for a, m in p.marks[key] if is_tried(a)]
    if tried:
        home, first = tried[0]
        for file, mark in tried:
            # Of two cells, the check has one. Of two files, nothing says which counts.
            is_rival = file.attempt == home.attempt and (
                file != home or mark.verdict == "passed"
            )
            if is_rival and {first.verdict, mark.verdict} == {"passed", "failed"}:
                why = "one version of the answer passes, and another fails"
                return replace(first, verdict="not checked", notes=(*first.notes, why))
        return first
    if papers:
        return papers[0].marks[key][0][1]
    if student.has_unreadable:
        return Mark(
            "not checked", "not checked", notes=("no file that can be read has it",)
        )
    return Mark("not started", "not started", notes=("not handed in",))
