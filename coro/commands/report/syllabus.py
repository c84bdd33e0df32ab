"""What the class was asked: the course's lessons, and the teacher's own files."""

import importlib.util
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from coro.commands.errors import CommandError
from coro.course.authoring import Exercise, Quiz
from coro.course.catalog import held_by, lookup_quiz, lookup_task
from coro.course.checker.advice import spell
from coro.course.checker.check import verdict
from coro.course.checker.judged import slot_of
from coro.course.checker.project import Stage
from coro.course.work.outline import Lesson, lessons

Key = tuple[str, str]  # the names of a lesson and of an exercise or prediction


@dataclass(frozen=True)
class OwnFile:
    """A teacher's file. In the report it counts as a lesson."""

    path: Path
    lesson: Lesson
    exercises: dict[str, Exercise]
    quizzes: dict[str, Quiz]


class Syllabus:
    def __init__(self, files: Sequence[Path] = (), numbers: Sequence[str] = ()) -> None:
        self.own = {own.lesson.name: own for own in map(load, files)}
        self.chosen = {_lesson(number).name for number in numbers}
        course = [each for each in lessons() if each.name in self.chosen or not numbers]
        self.lessons = [*course, *(own.lesson for own in self.own.values())]
        every = [*lessons(), *self.lessons]
        self.names = {name for each in every for _, name in keys_of(each)}
        self.names |= {name for each in every for name in each.predictions}

    def exercise(self, key: Key) -> Exercise | Stage:
        own = self.own.get(key[0])
        return own.exercises[key[1]] if own else lookup_task(key[1])

    def quiz(self, key: Key) -> Quiz:
        own = self.own.get(key[0])
        return own.quizzes[key[1]] if own else lookup_quiz(key[1])


def keys_of(lesson: Lesson) -> list[Key]:
    names = [*(slot.name for slot in lesson.exercises), *lesson.stages]
    return [(lesson.name, name) for name in names]


def _lesson(number: str) -> Lesson:
    for lesson in lessons():
        if number.zfill(2) in (lesson.name[:2], lesson.name, lesson.file):
            return lesson
    last = lessons()[-1].name[:2]
    raise CommandError(f"there is no lesson {number}. Give one from 00 to {last}.")


def load(file: Path) -> OwnFile:
    """Import it under the name by which the students' notebooks do."""
    path, name = file.resolve(), file.stem
    spec = importlib.util.spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        raise CommandError(f"{file} is not a Python file.")
    if name in sys.modules and getattr(sys.modules[name], "__file__", "") != str(path):
        raise CommandError(f"there is already a module named {name}. Rename {file}.")
    # It may import other files that lie beside it.
    sys.path.append(str(path.parent))
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        exercises = {each.name: each for each in held_by(name, Exercise)}
        slots = [slot_of(e, spell(e).expression, name) for e in exercises.values()]
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {f.lineno}" for f in frames if f.filename == str(path)]
        raise CommandError(
            f"cannot use {file}{''.join(lines[-1:])}: {type(error).__name__}: {error}"
        ) from error
    if any(each.recorded for each in exercises.values()):
        raise CommandError(f"{file} is the students' copy. Give your own.")
    quizzes = {each.name: each for each in held_by(name, Quiz)}
    if not (exercises or quizzes):
        raise CommandError(f"{file} has no variable that holds an Exercise or a Quiz.")
    return OwnFile(path, Lesson(name, path.name, slots, [*quizzes]), exercises, quizzes)


def prove(own: OwnFile) -> None:
    """An exercise that its own solution cannot pass would fail the whole class."""
    for name, exercise in own.exercises.items():
        if fault := fault_in(exercise, solved_by=exercise):
            raise CommandError(
                f"the solution of {name} in {own.path.name} is unfit. {fault}"
            )


def fault_in(exercise: Exercise, solved_by: Exercise) -> str:
    """Why it does not pass that solution, or "" if it does."""
    try:
        result = verdict(exercise, solved_by.solution(), draw=False)
    except Exception as error:
        return str(error)
    return "" if result.passed else result.finding
