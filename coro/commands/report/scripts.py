"""Answers in Python files: the project, and any that the notebooks lack."""

import re
from collections.abc import Container, Iterator
from hashlib import sha256

from coro.commands.report.files import File
from coro.commands.report.homework import Student
from coro.commands.report.papers import Paper
from coro.commands.report.students import may_be_several
from coro.commands.report.syllabus import Syllabus
from coro.course.work.answers import Answer
from coro.course.work.definitions import definitions, opens_definition
from coro.course.work.outline import Lesson
from coro.course.work.saved import Notebook
from coro.course.work.stages import stage_answers

PROJECT = "contest.py"
# A platform or a student may have renamed the file.
_SERVES = re.compile(r"(?m)^async def serve\([^)]*judge")

Texts = dict[File, str]


def add_scripts(student: Student, syllabus: Syllabus, shown: Container[str]) -> None:
    """A script brings no lesson into the report, since any may define a `Task`."""
    for notebooks, texts in _desks(student):
        for file, text in texts.items():
            paper = _answers(file, text, notebooks, syllabus, shown)
            student.papers += [paper] if paper.marks else []
        for lesson in (each for each in syllabus.lessons if each.stages):
            own = [paper for paper in notebooks if paper.lesson is lesson]
            student.papers += _projects(texts, own, syllabus, lesson)
    if student.scripts and not student.papers:
        student.notes.append(
            "No notebook could be read, and no Python file answers an exercise of "
            "this report."
        )


def _desks(student: Student) -> list[tuple[list[Paper], Texts]]:
    """The notebooks and scripts that go together. The latest attempt comes first."""
    desks: dict[object, tuple[list[Paper], Texts]] = {}
    by_folder = may_be_several(student)
    for paper in student.papers:
        notebooks, _ = desks.setdefault(by_folder and paper.file.folder, ([], {}))
        notebooks.append(paper)
    for file, content in student.scripts.items():
        _, texts = desks.setdefault(by_folder and file.folder, ([], {}))
        if (text := content.decode("utf-8-sig", "replace")).strip():
            texts[file] = re.sub(r"\r\n?", "\n", text)
    return [*desks.values()]


def _answers(
    file: File,
    text: str,
    notebooks: list[Paper],
    syllabus: Syllabus,
    shown: Container[str],
) -> Paper:
    since = [each for each in notebooks if each.file.attempt >= file.attempt]
    tried = {key for each in since for key in each.tried()}
    paper = Paper(file, None, code={0: (text, True)}, digest=_digest(text))
    for lesson in () if _SERVES.search(text) else syllabus.lessons:
        for slot in lesson.exercises if lesson.name in shown else ():
            is_wanted = (lesson.name, slot.name) not in tried
            if is_wanted and _defines(text, slot.defines) and not slot.is_stub(text):
                paper.add(lesson, _unchecked(slot.name, slot.defines, text), syllabus)
    return paper


def _defines(text: str, name: str) -> bool:
    """A definition in a string, as in a teacher's file of exercises, is none."""
    known = definitions(text)
    return opens_definition(text, name) and (known is None or name in known)


def _projects(
    texts: Texts, notebooks: list[Paper], syllabus: Syllabus, lesson: Lesson
) -> Iterator[Paper]:
    """A stage's saved verdict counts if their notebook has one about this text."""
    files = [f for f in texts if f.name == PROJECT or _SERVES.search(texts[f])]
    files = [file for file in files if file.attempt == files[0].attempt]
    notebook = {"cells": [cell for p in notebooks for cell in p.notebook["cells"]]}
    for file in [file for file in files if file.name == PROJECT] or files:
        paper = Paper(file, None, is_project=True, digest=_digest(texts[file]))
        for answer in _saved(notebook, lesson, texts[file]):
            unchecked = _unchecked(answer.name, PROJECT, texts[file])
            paper.add(lesson, answer if answer.record else unchecked, syllabus)
        yield paper
    if not files and any(each.defines for each in _saved(notebook, lesson, None)):
        notebooks[0].notes.append(
            f"The project was checked, but {PROJECT} is not here."
        )


def _saved(notebook: Notebook, lesson: Lesson, text: str | None) -> list[Answer]:
    """The file may have had another name when it was checked."""
    return stage_answers(notebook, lesson, lambda name: text)


def _unchecked(name: str, defines: str, text: str) -> Answer:
    return Answer(name, defines, "not checked", 0, text, False, None, ())


def _digest(text: str) -> bytes:
    return sha256(text.encode()).digest()
