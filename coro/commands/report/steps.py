"""The steps from a folder of homework to its report, and what is said on the way."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from coro.commands.errors import CommandError
from coro.commands.report import output
from coro.commands.report.homework import read_homework
from coro.commands.report.page import pages
from coro.commands.report.results import Results, tabulate
from coro.commands.report.sheet import sheet
from coro.commands.report.students import sort_out
from coro.commands.report.submissions import CANVAS, open_submissions
from coro.commands.report.syllabus import Syllabus
from coro.observe.messages import counted


def report(
    submissions: Path,
    out: Path,
    files: Sequence[Path],
    numbers: Sequence[str],
    *,
    recheck: bool,
    canvas: bool,
) -> None:
    if out.resolve().is_relative_to(submissions.resolve()):
        raise CommandError(f"{out} is inside {submissions}. Choose another folder.")
    for file in files:
        if file.resolve().is_relative_to(submissions.resolve()):
            raise CommandError(
                f"{file} is among the submissions, where a student may have changed "
                "it. Give your own copy."
            )
    syllabus = Syllabus(files, numbers)
    with open_submissions(submissions, canvas=canvas) as (handed_in, strays):
        output.refuse_foreign(out)
        if recheck:
            _say(
                "Rechecking runs students' code with your rights: it can read and "
                "change your files, and use the network."
            )
        else:
            _say("Reading the saved verdicts. No student's code is run.")
        students = [read_homework(each, syllabus, recheck) for each in handed_in]
    students = sort_out(students)
    if recheck:
        from coro.commands.report.recheck import recheck_all

        recheck_all(students, syllabus)
    may_be_canvas = not canvas and any(CANVAS.match(s.owner.exact) for s in handed_in)
    results = tabulate(
        students, syllabus, strays, rechecked=recheck, may_be_canvas=may_be_canvas
    )
    output.write(out, *pages(results), sheet(results))
    _summarise(results)
    _say(f"Wrote {out / output.SHEET}. Open {out / output.PAGE} in a browser.")
    _say(f"To show the class, open {out / output.ROOM}, which has no names.")


def _summarise(results: Results) -> None:
    verdicts = Counter(mark.verdict for row in results.rows for mark in row.marks)
    totals = "".join(f", {n:,} {verdict}" for verdict, n in verdicts.most_common())
    students = counted("{n:,} student", "{n:,} students", len(results.rows))
    exercises = counted("{n:,} exercise", "{n:,} exercises", len(results.columns))
    _say(f"{students} and {exercises}{totals.replace(',', ':', 1)}.")
    if results.apart:
        _say("Some rows may be one student's. The top of the page lists them.")
    if results.may_be_canvas:
        _say("If Canvas named these files, add --canvas to join each student's.")
    if odd := len(results.strays) + sum(len(row.notes) for row in results.rows):
        things = counted("{n:,} odd thing", "{n:,} odd things", odd)
        _say(f"The page names {things} in what was handed in.")
    if len(results.rows) == 1:
        name = results.rows[0].student
        _say(f"The only student is {name}. If that holds the class, report on it.")
    if results.unknown:
        _say(
            "Some notebooks hold exercises or predictions that the course lacks. To "
            "see them, give your file with --exercises."
        )
    if verdicts["not checked"] and not results.rechecked:
        _say("To judge the answers that are not checked, add --recheck.")


def _say(line: str) -> None:
    print(line, flush=True)
