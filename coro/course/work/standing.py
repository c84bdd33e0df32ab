"""How far a learner is in each lesson of a folder, and where to go on."""

from dataclasses import dataclass
from pathlib import Path

from coro.course.work.answers import Answer, Verdict, answers
from coro.course.work.outline import Lesson, lesson_of, lessons
from coro.course.work.records import Record, predictions, records, time_of
from coro.course.work.saved import Notebook, Unreadable, read_folder

# Seconds between two files of one copy. A learner may save soon after a copy is made.
_BEFORE, _AFTER = -5, 60


@dataclass(frozen=True)
class Work:
    """What one file holds. Without a lesson, it is a notebook such as homework."""

    path: Path
    lesson: Lesson | None
    answers: list[Answer]
    predictions: list[Record]
    is_begun: bool
    recorded: float  # the time of its last check or pick, or 0
    saved: float

    def count(self, *verdicts: Verdict) -> int:
        return sum(answer.verdict in verdicts for answer in self.answers)

    @property
    def is_finished(self) -> bool:
        if self.lesson and not self.lesson.exercises:
            asked = len(self.lesson.predictions)
            return self.is_begun and len(self.predictions) >= asked
        return self.count("passed") == len(self.answers)


@dataclass(frozen=True)
class Standing:
    """A folder. Of several files for one lesson, the one with the most work counts."""

    lessons: dict[str, Work]  # by the lesson's name, in the order of the course
    twins: list[Work]  # the files that do not count
    others: list[Work]
    unreadable: dict[Path, Unreadable]

    def stopped_in(self) -> Work | None:
        """The lesson that the learner worked in last."""
        counted = list(self.lessons.values())
        # Copying a folder gives its files new times. It writes the lessons that were
        # never opened too, so a time close to one of theirs is not the learner's doing.
        copies = [work.saved for work in counted if not work.is_begun]
        copies = copies or sorted(work.saved for work in counted)[:1]

        def last_used(work: Work) -> tuple[float, str]:
            is_copy = any(_BEFORE <= time - work.saved <= _AFTER for time in copies)
            return work.recorded if is_copy else work.saved, _name(work)

        used = [work for work in counted if work.is_begun]
        used += [w for w in self.twins if w.recorded > self.lessons[_name(w)].recorded]
        return max(used, key=last_used, default=None)

    def go_on(self) -> Work | None:
        """That lesson, or if it is finished the next that is not. None if all are."""
        last = self.stopped_in()
        if last and not last.is_finished:
            return last
        left = [work for work in self.lessons.values() if not work.is_finished]
        later = [work for work in left if last and _name(work) > _name(last)]
        return next(iter(later + left), None)


def standing(folder: Path) -> Standing:
    notebooks, unreadable = read_folder(folder)
    every = [_work(path, notebook) for path, notebook in notebooks.items()]
    counted, twins = {}, []
    for lesson in lessons():
        files = [work for work in every if work.lesson is lesson]
        if files:
            counted[lesson.name], *rest = sorted(files, key=_amount, reverse=True)
            twins += rest
    others = [w for w in every if not w.lesson and (w.answers or w.predictions)]
    return Standing(counted, twins, others, unreadable)


def _name(work: Work) -> str:
    return work.lesson.name if work.lesson else ""


def _amount(work: Work) -> tuple[float, ...]:
    return (
        work.count("passed"),
        work.count("failed", "not checked"),
        len(work.predictions),
        work.recorded,
        work.is_begun,
        work.path.stem == _name(work),
    )


def _work(path: Path, notebook: Notebook) -> Work:
    lesson = lesson_of(notebook, path.name)
    found = answers(notebook, lesson)
    picked = [
        record
        for name, record in predictions(notebook).items()
        if not lesson or name in lesson.predictions
    ]
    # A review is of other lessons, wherever it is done.
    made = [record for record in records(notebook) if record["kind"] != "review"]
    language = notebook["metadata"].get("language_info")
    is_begun = (
        bool(made)
        # An editor notes its kernel's version, even if the learner only reads.
        or (isinstance(language, dict) and "version" in language)
        or any(cell.get("execution_count") for cell in notebook["cells"])
        or (lesson is not None and any(map(_is_written, found)))
    )
    recorded = max(map(time_of, made), default=0)
    return Work(path, lesson, found, picked, is_begun, recorded, path.stat().st_mtime)


def _is_written(answer: Answer) -> bool:
    """Whether the learner wrote it: `coro copy --solutions` fills in answers too."""
    if answer.verdict == "not started":
        return False
    from coro.course.catalog import lookup

    return answer.source != lookup(answer.name).code
