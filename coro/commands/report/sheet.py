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
    for row in results.rows:
        # Excel would drop the zeros of an id, or round a long one.
        student = re.sub(r"^(0\d+|\d{12,})$", r'="\1"', _as_text(row.student))
        for key, mark in zip(results.columns, row.marks, strict=True):
            wrong = mark.diagnosis or mark.finding if mark.verdict == "failed" else ""
            cells = (*key, mark.verdict, mark.saved, mark.likeness, wrong)
            lines.append(
                [student, *map(_as_text, (*cells, ", ".join(mark.notes), mark.file))]
            )
    return _csv(lines)


def grades(results: Results) -> bytes:
    """A line for each student. One who handed in nothing has no total."""
    headings = results.headings or ["student"]
    lines = [[*headings, "total", "out_of", "not_checked"]]
    for row in sorted(results.rows, key=lambda row: not row.listed):
        who = row.listed or (row.student, *[""] * len(headings[1:]))
        marks = [row.marks[results.columns.index(key)] for key in results.counted]
        doubts = sum(mark.verdict == "not checked" for mark in marks)
        total = row.total if doubts or any(mark.file for mark in marks) else ""
        lines.append(
            [_as_text(str(cell)) for cell in (*who, total, len(marks), doubts)]
        )
    return _csv(lines)


def _csv(lines: list[list[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(lines)
    # Without the BOM, Excel reads the file in the computer's local encoding.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", re.sub(r"[\x00-\x1f]+", " ", shorten(cell, 2_000)))
