"""Answers in Python files: the project, and any that the notebooks lack."""

import re

from coro.commands.report.files import File
from coro.commands.report.homework import Student
from coro.commands.report.papers import Paper
from coro.commands.report.syllabus import Syllabus
from coro.course.work.answers import Answer
from coro.course.work.definitions import definitions
from coro.course.work.outline import Lesson
from coro.course.work.saved import Notebook
from coro.course.work.stages import stage_answers

PROJECT = "contest.py"
# A platform or a student may have renamed the file.
_SERVES = re.compile(r"(?m)^async def serve\([^)]*judge")


def add_scripts(student: Student, syllabus: Syllabus, shown: list[Lesson]) -> None:
    """A script brings no lesson into the report, since any may define a `Task`."""
    notebooks = [*student.papers]
    for file, text in _texts(student).items():
        since = [each for each in notebooks if each.file.attempt >= file.attempt]
        tried = {key for each in since for key in each.tried()}
        paper = Paper(file, None, code={0: (text, True)})
        for lesson in () if _SERVES.search(text) else shown:
            for slot in lesson.exercises:
                start = rf"(?m)^(async def|def|class) +{slot.defines}\b"
                found = (definitions(text) or {}).get(slot.defines)
                is_stub = found and (found.blank or found.fingerprint in slot.stubs)
                is_wanted = not is_stub and (lesson.name, slot.name) not in tried
                if is_wanted and re.search(start, text):
                    answer = _unchecked(slot.name, slot.defines, text)
                    paper.add(lesson, answer, syllabus)
        student.papers += [paper] if paper.marks else []


def add_project(student: Student, syllabus: Syllabus, lesson: Lesson) -> None:
    """A stage's saved verdict counts if their notebook has one about this text."""
    texts = _texts(student)
    files = [f for f in texts if f.name == PROJECT or _SERVES.search(texts[f])]
    files = [file for file in files if file.attempt == files[0].attempt]
    notebooks = [p.notebook for p in student.papers if p.lesson is lesson]
    notebook = {"cells": [cell for each in notebooks for cell in each["cells"]]}
    for file in [file for file in files if file.name == PROJECT] or files:
        student.papers.append(paper := Paper(file, None, is_project=True))
        for answer in _saved(notebook, lesson, texts[file]):
            unchecked = _unchecked(answer.name, PROJECT, texts[file])
            paper.add(lesson, answer if answer.record else unchecked, syllabus)
    if not files and any(each.defines for each in _saved(notebook, lesson, None)):
        student.notes.append(f"The project was checked, but {PROJECT} is not here.")


def _saved(notebook: Notebook, lesson: Lesson, text: str | None) -> list[Answer]:
    """The file may have had another name when it was checked."""
    return stage_answers(notebook, lesson, lambda name: text)


def _texts(student: Student) -> dict[File, str]:
    """The latest attempt comes first. Blank files are left out."""
    texts = {f: c.decode("utf-8-sig", "replace") for f, c in student.scripts.items()}
    return {f: "\n".join(t.splitlines()) for f, t in texts.items() if t.strip()}


def _unchecked(name: str, defines: str, text: str) -> Answer:
    return Answer(name, defines, "not checked", 0, text, False, None, ())
