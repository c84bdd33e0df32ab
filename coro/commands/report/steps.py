"""The steps from a folder of homework to its report, and what is said on the way."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from coro.commands.errors import CommandError
from coro.commands.report import output
from coro.commands.report.class_list import ClassList
from coro.commands.report.homework import read_homework
from coro.commands.report.page import pages
from coro.commands.report.results import Results, lessons_shown
from coro.commands.report.scripts import add_scripts
from coro.commands.report.sheet import grades, sheet
from coro.commands.report.students import sort_out
from coro.commands.report.submissions import open_submissions
from coro.commands.report.syllabus import Syllabus
from coro.observe.messages import counted

_say = partial(print, flush=True)


def report(
    submissions: Path,
    out: Path,
    exercises: Sequence[Path],
    lesson: Sequence[str],
    class_list: Path | None,
    *,
    recheck: bool,
    canvas: bool,
) -> None:
    if out.resolve().is_relative_to(submissions.resolve()):
        raise CommandError(f"{out} is inside {submissions}. Choose another folder.")
    for file in exercises:
        if file.resolve().is_relative_to(submissions.resolve()):
            raise CommandError(
                f"{file} is among the submissions, where a student may have changed "
                "it. Give your own copy."
            )
    syllabus = Syllabus(exercises, lesson)
    roll = ClassList(class_list) if class_list else None
    with open_submissions(submissions, canvas) as (handed_in, strays):
        output.refuse_foreign(out)
        if recheck:
            _say(
                "Rechecking runs students' code with your rights: it can read and "
                "change your files, and use the network."
            )
        else:
            _say("Reading the saved verdicts. No student's code is run.")
        handed_in = roll.settle(handed_in) if roll else handed_in
        students = [read_homework(*each, syllabus) for each in handed_in.items()]
    shown = lessons_shown(students, syllabus)
    for student in students:
        add_scripts(student, syllabus, shown)
    students = sort_out(students)
    if recheck:
        from coro.commands.report.recheck import recheck_all

        recheck_all(students, syllabus)
    results = Results(students, syllabus)
    unlisted = [each.name for each in students if roll and not each.owner.listed]
    totals = grades(results, roll.headings if roll else ["student"])
    output.write(
        out, *pages(results, strays, unlisted, recheck), sheet(results), totals
    )
    _summarise(results, strays, unlisted, recheck)
    _say(f"Wrote {out / output.GRADES}. Open {out / output.PAGE} in a browser.")
    _say(f"To show the class, open {out / output.ROOM}, which has no names.")


def _summarise(
    results: Results, strays: list[str], unlisted: list[str], rechecked: bool
) -> None:
    rows = results.students
    verdicts = Counter(mark.verdict for row in rows for mark in row.marks.values())
    totals = "".join(f", {n:,} {verdict}" for verdict, n in verdicts.most_common())
    students = counted("{n:,} student", "{n:,} students", len(rows))
    exercises = counted("{n:,} exercise", "{n:,} exercises", len(results.columns))
    _say(f"{students} and {exercises}{totals.replace(',', ':', 1)}.")
    if results.apart or unlisted:
        _say("It is not sure whose some rows are. The top of the page lists them.")
    if odd := len(strays) + sum(len(row.notes) for row in rows):
        things = counted("{n:,} odd thing", "{n:,} odd things", odd)
        _say(f"The page names {things} in what was handed in.")
    if len(rows) == 1:
        name = rows[0].name
        _say(f"The only student is {name}. If that holds the class, report on it.")
    if any(paper.unknown for row in rows for paper in row.papers):
        _say(
            "Some notebooks hold exercises or predictions that the course lacks. To "
            "see them, give your file with --exercises."
        )
    if verdicts["not checked"] and not rechecked:
        _say("To judge the answers that are not checked, add --recheck.")
