"""results.csv, which is for Excel, and grades.csv, which is for a gradebook."""

import csv
import io
import re

from coro.commands.report.results import Results
from coro.observe.values.reprs import shorten

HEADINGS = (
    *("student", "lesson", "exercise", "verdict", "saved_verdict", "worked_solution"),
    *("mistake", "notes", "file"),
)
# Where a list is written with semicolons, Excel starts a new cell after each.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[-=+@－＝＋＠])""")


def sheet(results: Results) -> bytes:
    """A line for each student and exercise."""
    lines = [[*HEADINGS]]
    for student in results.students:
        # Excel would drop the zeros of an id, or round a long one.
        name = re.sub(r"^(0\d+|\d{12,})$", r'="\1"', _as_text(student.name))
        for key, mark in student.marks.items():
            wrong = mark.diagnosis or mark.finding if mark.verdict == "failed" else ""
            cells = (*key, mark.verdict, mark.saved, mark.likeness, wrong)
            notes = ", ".join(mark.notes)
            lines.append([name, *map(_as_text, (*cells, notes, mark.file))])
    return _csv(lines)


def grades(results: Results, headings: list[str]) -> bytes:
    """A line for each student. One who handed in nothing has no total."""
    lines = [[*headings, "total", "out_of", "not_checked"]]
    for student in sorted(results.students, key=lambda each: not each.owner.listed):
        who = student.owner.listed or (student.name, *[""] * len(headings[1:]))
        doubts = results.total(student, "not checked")
        has_total = doubts or any(student.marks[key].file for key in results.counted)
        total = results.total(student) if has_total else ""
        cells = (*who, total, len(results.counted), doubts)
        lines.append([_as_text(str(cell)) for cell in cells])
    return _csv(lines)


def _csv(lines: list[list[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(lines)
    # Without the BOM, Excel reads the file in the computer's local encoding.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", re.sub(r"[\x00-\x1f]+", " ", shorten(cell, 2_000)))
