"""The rows of the class. Work that may be two students' never shares one."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace

from coro.commands.report.homework import Student
from coro.commands.report.papers import Paper


def sort_out(handed_in: list[Student]) -> list[Student]:
    """In the order of their names, of which no two are the same."""
    students = [each for whole in _without_doubles(handed_in) for each in _split(whole)]
    names = Counter(student.name for student in students)
    taken: set[str] = set()
    for student in students:
        name = student.owner.exact if names[student.name] > 1 else student.name
        while name in taken:
            name += " (another)"
        taken.add(name)
        student.name = name
    return sorted(students, key=lambda student: _order(student.name))


def kept_apart(students: list[Student]) -> list[list[str]]:
    """The names of the rows that may be one student's, in groups."""
    groups: dict[str, list[str]] = {}
    for student in students:
        groups.setdefault(student.owner.kin, []).append(student.name)
    return [names for names in groups.values() if len(names) > 1]


def _without_doubles(students: list[Student]) -> list[Student]:
    """A zip is left out if a folder of its name has the very same work."""
    folders = {f"{student.owner.exact}.zip": student for student in students}
    kept = []
    for student in students:
        folder = folders.get(student.owner.exact)
        is_whole = _work(student) and not student.has_unreadable
        if folder and is_whole and _work(folder) == _work(student):
            one, other = folder.owner.exact, student.owner.exact
            folder.notes.append(
                f"{one} and {other} hold the same work, which counts once."
            )
        else:
            kept.append(student)
    return kept


def _work(student: Student) -> set[bytes]:
    return {paper.digest for paper in student.papers if paper.is_touched}


def _split(student: Student) -> list[Student]:
    """Two versions of one piece of work may be by two students, so each gets a row.

    Lessons that lie in one folder under their own names are a course, and stay so.
    """
    if not may_be_several(student):
        return [student]
    courses: dict[str, list[Paper]] = {}
    loose, others = [], []
    for paper in student.papers:
        if not (paper.lesson or paper.is_touched):
            others.append(paper)
        elif _belongs(paper, courses.get(paper.file.folder, [])):
            courses.setdefault(paper.file.folder, []).append(paper)
        else:
            loose.append((str(paper.file), [paper]))
    if len(courses) + len(loose) == 1:
        student.notes.append("An exercise is answered in more than one lesson.")
        return [student]
    rows = [
        replace(
            student,
            name=place,
            owner=replace(student.owner, exact=place),
            papers=papers,
            notes=[*student.notes],
            picks={},
        )
        for place, papers in [*courses.items(), *loose]
    ]
    rows[0].papers += others
    return rows


def _belongs(paper: Paper, course: list[Paper]) -> bool:
    """A Python file joins the lessons beside it, unless it is a second version."""
    if paper.file.suffix == ".py" and course:
        return all({*paper.tried()}.isdisjoint(each.tried()) for each in course)
    return paper.has_its_own_name and all(p.lesson != paper.lesson for p in course)


def may_be_several(student: Student) -> bool:
    """Whether nothing says whose it is, and a lesson or an answer has two versions."""
    versions: dict[object, set[bytes]] = defaultdict(set)
    copies = {
        (p.file.folder, p.lesson.name)
        for p in student.papers
        if p.lesson and not p.has_its_own_name
    }
    for paper in student.papers:
        for key in paper.tried():
            versions[key].add(paper.digest)
        if lesson := paper.lesson:
            # A blank lesson beside its copy is no version.
            is_blank = paper.has_its_own_name and not paper.is_touched
            if not (is_blank and (paper.file.folder, lesson.name) in copies):
                versions[lesson.name].add(paper.digest)
    return not student.owner.is_sure and any(len(v) > 1 for v in versions.values())


def _order(name: str) -> list[str | int]:
    """Student 2 comes before student 10, and Émilie among the Es."""
    pieces = re.split(r"([0-9]{1,30})", unicodedata.normalize("NFKD", name.casefold()))
    return [int(piece) if n % 2 else piece for n, piece in enumerate(pieces)]
