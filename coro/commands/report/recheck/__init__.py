"""Checking each answer again, in a process for each notebook."""

import sys
from dataclasses import replace

from coro.commands.errors import CommandError
from coro.commands.report.homework import Student
from coro.commands.report.papers import Paper, is_tried
from coro.commands.report.recheck.bar import progress_bar
from coro.commands.report.recheck.job import MEMORY, STATEMENT_SECONDS, Cell, Job, Try
from coro.commands.report.recheck.processes import run_all
from coro.commands.report.syllabus import Syllabus
from coro.course.checker.check import verdict


def recheck_all(students: list[Student], syllabus: Syllabus) -> None:
    """Give each paper's answers their new marks."""
    _prove_own_exercises(syllabus)
    papers = [paper for student in students for paper in student.papers]
    jobs = [_job(paper, syllabus) for paper in papers]
    busy = [job for job in jobs if job.tries]
    with progress_bar(len(busy), "notebook") as advance:
        run_all(busy, advance)
    for paper, job in zip(papers, jobs, strict=True):
        _remark(paper, job)


def _prove_own_exercises(syllabus: Syllabus) -> None:
    """One that its own solution cannot pass would fail the whole class."""
    for own in syllabus.own.values():
        for name, exercise in own.exercises.items():
            try:
                result = verdict(exercise, exercise.solution(), draw=False)
                fault = "" if result.passed else result.finding
            except Exception as error:
                fault = str(error)
            if fault:
                raise CommandError(
                    f"the solution of {name} in {own.path.name} is unfit. {fault}"
                )


def _job(paper: Paper, syllabus: Syllabus) -> Job:
    code, tries = dict(paper.code), []
    for (lesson, name), found in paper.marks.items():
        for answer, _ in found:
            if answer.index is not None and is_tried(answer):
                code[answer.index] = answer.source, True  # even if it is Markdown now
                tries.append(Try(lesson, name, answer.defines, answer.index))
    cells = [Cell(index, *code[index]) for index in sorted(code)]
    files = [str(own.path) for own in syllabus.own.values()]
    is_newer = paper.python > sys.version_info[:2]
    return Job(cells, tries, files, paper.helpers, is_newer, STATEMENT_SECONDS, MEMORY)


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
