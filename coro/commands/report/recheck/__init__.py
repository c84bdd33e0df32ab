"""Checking each answer again, in a process for each file."""

import sys
from dataclasses import replace

from coro.commands.report.homework import Student
from coro.commands.report.papers import Paper, is_tried
from coro.commands.report.recheck.job import MEMORY, STATEMENT_SECONDS, Cell, Job, Try
from coro.commands.report.recheck.processes import run_all
from coro.commands.report.scripts import PROJECT
from coro.commands.report.syllabus import Syllabus, prove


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
    for (lesson, name), found in paper.marks.items():
        for answer, _ in found:
            if answer.index is not None and is_tried(answer):
                code[answer.index] = answer.source, True  # even if it is Markdown now
                tries.append(Try(lesson, name, answer.defines, answer.index))
    cells = [Cell(index, *code[index]) for index in sorted(code)]
    files = [str(own.path) for own in syllabus.own.values()]
    is_newer = paper.python > sys.version_info[:2]
    # It may import the Python files beside it, of which the latest come first.
    helpers = {
        file.name: content.decode("latin-1")
        for file, content in reversed(student.scripts.items())
        if file.parts[:-1] == paper.file.parts[:-1] and file.name[:-3].isidentifier()
    }
    if paper.is_project:
        helpers, cells = {PROJECT: student.scripts[paper.file].decode("latin-1")}, []
    # A Python file is imported, so that it does not start its program.
    module = "<script>" if paper.file.suffix == ".py" else "__main__"
    return Job(
        cells, tries, files, helpers, module, is_newer, STATEMENT_SECONDS, MEMORY
    )


def _remark(paper: Paper, job: Job) -> None:
    """No saved verdict is left standing, since a student can write one."""
    outcomes = {(t.lesson, t.name, t.cell): job.verdicts.get(t.id) for t in job.tries}
    for key, found in paper.marks.items():
        for number, (answer, mark) in enumerate(found):
            if not is_tried(answer):
                mark = replace(mark, verdict="not started")
            elif record := outcomes[*key, answer.index or 0]:
                mark = mark.judged(record)
            else:
                mark = replace(mark, verdict="not checked")
            if mark.saved in ("passed", "failed") and mark.saved != mark.verdict:
                differs = f"the notebook says {mark.saved}, but the recheck does not"
                mark = replace(mark, notes=(*mark.notes, differs))
            found[number] = answer, mark
    paper.notes += [f"In {paper.file}, {note}." for note in job.notes.values()]
