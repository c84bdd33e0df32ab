"""How far a learner is in each lesson of a folder, and where to go on.

The place comes from the latest work: a check, a first pick or an edited answer. Each
has its time in the notebook. A file's own time says nothing, since looking, saving,
copying and updating all change it.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from coro.course.work.answers import Answer, Verdict, answers
from coro.course.work.definitions import fingerprint
from coro.course.work.outline import Lesson, lesson_of, lessons
from coro.course.work.records import Record, predictions, records, records_in, time_of
from coro.course.work.saved import Cell, Notebook, Unreadable, read_folder
from coro.course.work.stages import Files, stage_answers, text_of

IN_BROWSER = sys.platform == "emscripten"


@dataclass(frozen=True)
class Work:
    """What one file holds. Without a lesson, it is a notebook such as homework."""

    path: Path
    lesson: Lesson | None
    answers: list[Answer]
    predictions: list[Record]
    reviews: list[Record]
    # The time of the latest work, and its cell. The time is 0 if none was noted.
    latest: tuple[float, int] | None
    headings: list[int]  # the cells that begin a section

    @property
    def lesson_name(self) -> str:
        return self.lesson.name if self.lesson else ""

    def count(self, *verdicts: Verdict) -> int:
        return sum(answer.verdict in verdicts for answer in self.answers)

    @property
    def cannot_run(self) -> Sequence[str]:
        return self.lesson.needs_install if IN_BROWSER and self.lesson else ()

    @property
    def states(self) -> dict[str, str]:
        """Of each exercise: its verdict, or else "needs install" or "optional"."""
        optional = self.lesson.optional if self.lesson else ()
        states: dict[str, str] = {each.name: each.verdict for each in self.answers}
        for name, verdict in states.items():
            if name in self.cannot_run and verdict not in ("passed", "failed"):
                states[name] = "needs install"
            elif name in optional and verdict == "not started":
                states[name] = "optional"
        return states

    @property
    def required(self) -> list[Answer]:
        """The exercises that a learner must pass to finish the lesson."""
        if not self.lesson:
            return []
        names = {*(slot.name for slot in self.lesson.exercises), *self.lesson.stages}
        names -= {*self.lesson.optional, *self.cannot_run}
        return [answer for answer in self.answers if answer.name in names]

    @property
    def is_finished(self) -> bool:
        """With no exercise to pass, the predictions decide."""
        if not (self.lesson and self.latest):
            return False
        if required := self.required:
            return all(answer.verdict == "passed" for answer in required)
        done = {*self.lesson.optional, *(each["name"] for each in self.predictions)}
        return done.issuperset(self.lesson.predictions)

    @property
    def stop(self) -> int | None:
        """The cell to go on from. None if the lesson is to open at its top."""
        if not self.latest:
            return None
        _, last = self.latest
        if any(a.index == last and a.verdict != "passed" for a in self.answers):
            return last
        if self.is_finished:
            return None
        left = {
            answer.index: answer.verdict
            for answer in self.required
            if answer.index is not None and answer.verdict != "passed"
        }
        following = min((index for index in left if index > last), default=None)
        if following is None:
            return min(left, default=last)
        # The learner may not have read the sections that lead up to it.
        is_far = any(last < heading < following for heading in self.headings)
        return last if is_far and left[following] == "not started" else following


class Standing:
    """A folder. Of several files for one lesson, the one with the most work counts."""

    def __init__(self, files: list[Work], unreadable: dict[Path, Unreadable]) -> None:
        self.unreadable = unreadable
        self.lessons: dict[str, Work] = {}  # by name, in the order of the course
        self.twins: list[Work] = []  # the files that do not count
        for lesson in lessons():
            if same := [work for work in files if work.lesson is lesson]:
                self.lessons[lesson.name], *rest = sorted(
                    same, key=_amount, reverse=True
                )
                self.twins += rest
        self.others = [
            w for w in files if not w.lesson and (w.answers or w.predictions)
        ]
        self.reviews = [record for work in files for record in work.reviews]
        self.states = {state for work in files for state in work.states.values()}

    def stopped_in(self) -> Work | None:
        """The file of the latest work. If no work has a time, the furthest lesson."""
        begun = [work for work in (*self.lessons.values(), *self.twins) if work.latest]
        return max(
            begun, key=lambda work: (_time(work), work.lesson_name), default=None
        )

    def go_on(self) -> Work | None:
        """That lesson, or if it is finished the next that is not. None if all are."""
        last = self.stopped_in()
        if last and not last.is_finished:
            return last
        done = {twin.lesson_name for twin in self.twins if twin.is_finished}
        left = [
            work
            for name, work in self.lessons.items()
            if not (work.is_finished or name in done)
        ]
        later = [work for work in left if last and work.lesson_name > last.lesson_name]
        return next(iter(later + left), None)


def standing(folder: Path) -> Standing:
    notebooks, unreadable = read_folder(folder)
    return Standing([work_in(*each) for each in notebooks.items()], unreadable)


def work_in(path: Path, notebook: Notebook, files: Files | None = None) -> Work:
    """`files` gives a project's file. Without it, that is read from beside `path`."""
    lesson = lesson_of(notebook, path.name)
    found = answers(notebook, lesson)
    if lesson:
        beside = files or (lambda name: text_of(path.parent / name))
        found += stage_answers(notebook, lesson, beside)
    # A page of notes may have a lesson's title, but it lacks most of the exercises.
    lacking = sum(answer.index is None for answer in found)
    asked = len(lesson.exercises) + len(lesson.stages) if lesson else 0
    if lesson and path.name != lesson.file and lacking > asked / 2:
        lesson, found = None, answers(notebook, None)
    picked = [
        record
        for name, record in predictions(notebook).items()
        if not lesson or (name in lesson.predictions and not record.get("own"))
    ]
    cells = notebook["cells"]
    done = [*_checks_and_picks(cells, found), *_edits(cells, found, lesson)]
    headings = [
        index
        for index, cell in enumerate(cells)
        if cell["cell_type"] == "markdown" and cell["source"].startswith("## ")
    ]
    reviews = records(notebook, "review")
    return Work(path, lesson, found, picked, reviews, max(done, default=None), headings)


def _checks_and_picks(
    cells: list[Cell], found: list[Answer]
) -> Iterator[tuple[float, int]]:
    """The time and the cell of each. A check is work on its answer's cell."""
    homes = {answer.name: answer.index for answer in found if answer.index is not None}
    for index, cell in enumerate(cells):
        for record in records_in(cell, "prediction"):
            yield time_of(record), index
        for record in records_in(cell, "verdict"):
            if record["status"] != "not started":
                yield time_of(record), homes.get(record["name"], index)


def _edits(
    cells: list[Cell], found: list[Answer], lesson: Lesson | None
) -> Iterator[tuple[float, int]]:
    """The page notes when an answer is edited (etc/labextension/home-place.js)."""
    own = {slot.name for slot in lesson.exercises} if lesson else ()
    for answer in found:
        if answer.name in own and answer.index is not None and not answer.untouched:
            match cells[answer.index]["metadata"]:
                case {"coro": {"edited": at}}:
                    yield time_of({"at": at}), answer.index
                case _ if answer.verdict == "not checked" and _is_written(answer):
                    yield 0, answer.index


def _is_written(answer: Answer) -> bool:
    """Whether the learner wrote it: `coro copy --solutions` fills in answers too."""
    # The catalog loads the checker, which most folders do not need.
    from coro.course.catalog import lookup

    solution = lookup(answer.name).code
    if answer.source.isascii():
        return answer.source != solution
    # A translated solution has other comments.
    name = answer.defines
    return fingerprint(answer.source, name) != fingerprint(solution, name)


def _time(work: Work) -> float:
    return work.latest[0] if work.latest else -1


def _amount(work: Work) -> tuple[float, ...]:
    return (
        work.count("passed"),
        work.count("failed", "not checked"),
        len(work.predictions),
        _time(work),
        work.path.stem == work.lesson_name,
    )
