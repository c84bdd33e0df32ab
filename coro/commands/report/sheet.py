"""results.csv: a line for each student and exercise."""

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
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(HEADINGS)
    for row in results.rows:
        for key, mark in zip(results.columns, row.marks, strict=True):
            wrong = mark.diagnosis or mark.finding if mark.verdict == "failed" else ""
            cells = (row.student, *key, mark.verdict, mark.saved, mark.likeness, wrong)
            writer.writerow(map(_as_text, (*cells, ", ".join(mark.notes), mark.file)))
    # Without the BOM, Excel reads the file in the computer's local encoding.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", re.sub(r"[\x00-\x1f]+", " ", shorten(cell, 2_000)))
