"""Checking each answer again, in a process for each file."""

import sys
from dataclasses import replace

from coro.commands.report.homework import Student
from coro.commands.report.papers import Mark, Paper
from coro.commands.report.recheck.job import MEMORY, STATEMENT_SECONDS, Cell, Job, Try
from coro.commands.report.recheck.processes import run_all
from coro.commands.report.scripts import PROJECT
from coro.commands.report.syllabus import Key, Syllabus, prove


def recheck_all(students: list[Student], syllabus: Syllabus) -> None:
    """Give each paper's answers their new marks."""
    for own in syllabus.own.values():
        prove(own)
    papers = [paper for student in students for paper in student.papers]
    jobs = [_job(p, student, syllabus) for student in students for p in student.papers]
    run_all([job for job in jobs if job.tries])
    for paper, job in zip(papers, jobs, strict=True):
        _remark(paper, job)


def _job(paper: Paper, student: Student, syllabus: Syllabus) -> Job:
    code, tries = dict(paper.code), []
    for key, marks in paper.marks.items():
        for mark in (each for each in marks if each.is_tried):
            code[mark.cell] = mark.source, True  # even if it is Markdown now
            tries.append(_try(key, mark))
    cells = [Cell(index, *code[index]) for index in sorted(code)]
    files = [own.path for own in syllabus.own.values()]
    is_newer = paper.python > sys.version_info[:2]
    # It may import the Python files beside it, of which the latest come first.
    helpers = {
        file.name: content
        for file, content in reversed(student.scripts.items())
        if file.folder == paper.file.folder and file.name[:-3].isidentifier()
    }
    if paper.is_project:
        helpers, cells = {PROJECT: student.scripts[paper.file]}, []
    # A Python file is imported, so that it does not start its program.
    module = "<script>" if paper.file.suffix == ".py" else "__main__"
    return Job(
        cells, tries, files, helpers, module, is_newer, STATEMENT_SECONDS, MEMORY
    )


def _try(key: Key, mark: Mark) -> Try:
    return Try(*key, mark.defines, mark.cell)


def _remark(paper: Paper, job: Job) -> None:
    """No saved verdict is left standing, since a student can write one."""
    for key, marks in paper.marks.items():
        for number, mark in enumerate(marks):
            if not mark.is_tried:
                mark = replace(mark, verdict="not started")
            elif record := job.progress.verdicts.get(_try(key, mark).id):
                mark = mark.judged(record)
            else:
                mark = replace(mark, verdict="not checked")
            if mark.saved in ("passed", "failed") and mark.saved != mark.verdict:
                differs = f"the notebook says {mark.saved}, but the recheck does not"
                mark = replace(mark, notes=(*mark.notes, differs))
            marks[number] = mark
    paper.notes += [f"In {paper.file}, {note}." for note in job.progress.notes.values()]
