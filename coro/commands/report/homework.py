"""What one student handed in: the answers, the picks, and all that is odd."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from hashlib import sha256

from coro.commands.report.files import CHECKPOINTS, File, in_zip
from coro.commands.report.papers import Mark, Paper, read_paper
from coro.commands.report.submissions import NOTEBOOK, OTHER_ARCHIVE, Owner
from coro.commands.report.syllabus import Key, Syllabus
from coro.course.updating import BACKUPS
from coro.course.work.records import Record
from coro.course.work.saved import MAX_BYTES, Unreadable, parse

MAX_DEPTH = 3  # of zips inside zips
MAX_TOTAL = 1_000_000_000  # bytes that are read of one student's files
MAX_SCRIPTS = 5_000_000  # bytes that are read of one student's Python files


@dataclass
class Student:
    name: str
    owner: Owner
    papers: list[Paper] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_unreadable: bool = False
    scripts: dict[File, bytes] = field(default_factory=dict)
    # What counts, of all that the papers hold.
    marks: dict[Key, Mark] = field(default_factory=dict)
    picks: dict[Key, Record] = field(default_factory=dict)

    def cannot_read(self, file: File, why: object) -> None:
        self.has_unreadable = True
        self.notes.append(f"{file} {why}.")


def read_homework(owner: Owner, files: list[File], syllabus: Syllabus) -> Student:
    student = Student(owner.name, owner)
    latest_first = sorted(files, key=lambda file: file.attempt, reverse=True)
    with ExitStack() as stack:
        files = [*_unpacked(latest_first, student, stack)]
        spares = [*filter(_is_spare, files)]
        files = [file for file in files if not _is_spare(file)]
        student.papers += _papers(files, student, syllabus)
        if student.has_unreadable or not student.papers:
            _fall_back_on(spares, student, syllabus)
        student.scripts = _scripts(files, student)
    if not (student.papers or student.scripts or student.has_unreadable):
        others = ", ".join(file.parts[-1] for file in files[:5])
        note = f"No notebook or Python file was handed in, only {others}."
        student.notes.append(note if others else "Nothing was handed in.")
    if len({file.attempt for file in files} - {""}) > 1:
        student.notes.append("Of several attempts, the latest with an answer counts.")
    return student


def _is_spare(file: File) -> bool:
    return CHECKPOINTS in file.parts or BACKUPS in file.parts[1:]


def _unpacked(
    files: Iterable[File], student: Student, stack: ExitStack, depth: int = 0
) -> Iterator[File]:
    for file in files:
        if file.suffix == ".zip":
            try:
                if depth == MAX_DEPTH:
                    raise Unreadable(f"is inside {depth} other zips, so it is not read")
                inside = in_zip(file, stack)
            except Unreadable as error:
                student.cannot_read(file, error)
            else:
                yield from _unpacked(inside, student, stack, depth + 1)
        elif file.open and OTHER_ARCHIVE.search(file.parts[-1]):
            student.cannot_read(file, "is not a zip. Unpack it, and run this again")
        elif file.open:
            yield file


def _papers(files: list[File], student: Student, syllabus: Syllabus) -> list[Paper]:
    """Of files that are the same, as in a zip and its unpacked folder, one counts."""
    papers: dict[bytes, Paper] = {}
    total = 0
    for file in files:
        is_notebook = NOTEBOOK.search(file.parts[-1])
        if not (is_notebook or file.suffix in (".json", ".txt", "")):
            continue
        total += file.size if file.size <= MAX_BYTES else 0
        if total > MAX_TOTAL:
            limit = f"{MAX_TOTAL // 10**6:,} MB"
            student.cannot_read(file, f"and what follows are past the limit of {limit}")
            break
        try:
            content = file.read(MAX_BYTES)
            if (digest := sha256(content).digest()) not in papers:
                papers[digest] = read_paper(file, parse(content), syllabus)
                papers[digest].digest = digest
        except Unreadable as error:
            if is_notebook:
                student.cannot_read(file, error)
        except Exception as error:
            # However strange a file is, the rest of the class gets its report.
            student.cannot_read(file, f"could not be read ({error!r:.200})")
    return [*papers.values()]


def _fall_back_on(spares: list[File], student: Student, syllabus: Syllabus) -> None:
    """Use Jupyter's checkpoint, or an update's backup, of a lesson that is lacking."""
    have = {key for paper in student.papers for key in paper.marks}
    lessons = [paper.lesson for paper in student.papers if paper.lesson]
    for paper in _papers(spares, Student("", student.owner), syllabus):
        is_lacking = paper.lesson not in lessons and have.isdisjoint(paper.marks)
        if paper.is_touched and is_lacking:
            student.papers.append(paper)
            paper.notes = [f"{paper.file}, an earlier copy, stands in for the lesson."]


def _scripts(files: list[File], student: Student) -> dict[File, bytes]:
    found, room = {}, MAX_SCRIPTS
    for file in (each for each in files if each.suffix == ".py"):
        try:
            if file.size > room:
                limit = f"{MAX_SCRIPTS // 10**6} MB"
                raise Unreadable(f"is past the limit of {limit} for all Python files")
            found[file] = file.read(room)
            room -= file.size
        except Unreadable as error:
            student.cannot_read(file, error)
    return found
