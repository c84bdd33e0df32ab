"""The class as one table: a row for each student, and a column for each exercise."""

from collections import Counter
from dataclasses import replace

from coro.commands.report.homework import Student
from coro.commands.report.papers import Mark
from coro.commands.report.picks import count_picks
from coro.commands.report.students import kept_apart
from coro.commands.report.syllabus import Key, Syllabus, keys_of


class Results:
    """It gives each student the marks and the picks that count, and all their notes."""

    def __init__(self, students: list[Student], syllabus: Syllabus) -> None:
        self.students, self.syllabus = students, syllabus
        workers = lessons_shown(students, syllabus)
        named = {*syllabus.chosen, *syllabus.own}
        most = max(workers.values(), default=0)
        # The lessons in which only a few have worked come last.
        self.few = {name for name, n in workers.items() if 4 * n < most} - named
        self.lessons = [each for each in syllabus.lessons if each.name in workers]
        self.lessons.sort(key=lambda lesson: lesson.name in self.few)
        self.columns = [key for lesson in self.lessons for key in keys_of(lesson)]
        in_total = named or workers.keys() - self.few
        self.counted = [key for key in self.columns if key[0] in in_total]
        self.apart = kept_apart(students)
        count_picks(students, syllabus)
        for student in students:
            student.marks = {key: _mark(student, key) for key in self.columns}
            student.notes += _notes(student)

    def total(self, student: Student, verdict: str = "passed") -> int:
        return sum(student.marks[key].verdict == verdict for key in self.counted)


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


def _notes(student: Student) -> list[str]:
    """Those of the student's papers and marks."""
    notes = []
    for paper in student.papers:
        notes += paper.notes
        if paper.unknown:
            names = ", ".join(paper.unknown)
            notes.append(f"{paper.file} has {names}, which the course lacks.")
    odd: dict[str, list[str]] = {}
    for key, mark in student.marks.items():
        for note in mark.notes if mark.file else ():
            odd.setdefault(note, []).append(key[1])
    return notes + [f"{', '.join(names)}: {note}." for note, names in odd.items()]


def _mark(student: Student, key: Key) -> Mark:
    """The answer that its check is given counts. No other lends it a verdict."""
    papers = [paper for paper in student.papers if key in paper.marks]
    papers.sort(key=lambda paper: getattr(paper.lesson, "name", "") != key[0])
    papers.sort(key=lambda paper: paper.file.attempt, reverse=True)
    tried = [(p.file, m) for p in papers for m in p.marks[key] if m.is_tried]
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
        return papers[0].marks[key][0]
    if student.has_unreadable:
        return Mark(
            "not checked", "not checked", notes=("no file that can be read has it",)
        )
    return Mark("not started", "not started", notes=("not handed in",))
