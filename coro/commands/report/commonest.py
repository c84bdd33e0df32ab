"""The commonest mistakes in each exercise, with examples."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass

from coro.commands.report.likeness import CANNOT_UNPARSE, without_remarks
from coro.commands.report.papers import Mark

MAX_LINES = 60  # of an example


@dataclass(frozen=True)
class Mistake:
    students: list[str]
    code: str
    case: str
    finding: str
    diagnosis: str


def mistakes(marks: dict[str, Mark]) -> list[Mistake]:
    """The failed answers in groups that were told the very same, the largest first."""
    groups: dict[tuple[str, ...], dict[str, Mark]] = {}
    for student, mark in marks.items():
        if mark.verdict == "failed":
            # A verdict of version 0.2.0 says that there was an error, but not which.
            is_vague = mark.miss == "raised" and not (mark.error or mark.diagnosis)
            code = _bare(mark.source) if is_vague else ""
            key = (mark.messages, mark.miss, mark.error, code)
            groups.setdefault(key, {})[student] = mark
    largest = sorted(groups.values(), key=len, reverse=True)
    return [*map(_mistake, largest)]


def _mistake(group: dict[str, Mark]) -> Mistake:
    """The example is the shortest answer, which is the easiest to read on a wall."""
    mark = min(group.values(), key=lambda each: len(each.source))
    texts = (_bare(mark.source), mark.case, mark.finding, mark.diagnosis)
    return Mistake([*group], *(text[:5_000] for text in texts))


def _bare(source: str) -> str:
    """The code without what would tell whose it is: comments, layout, trial runs."""
    text = re.sub(r"(?s)(\"{3}|'{3}).*?\1|[ \t]*#[^\n]*", "", source[:50_000])
    with suppress(*CANNOT_UNPARSE):
        if tree := without_remarks(source):
            tree.body = [
                n for n in tree.body if not isinstance(n, ast.Expr)
            ] or tree.body
            text = ast.unparse(tree)
    lines = text.strip("\n").splitlines()
    return "\n".join(lines if len(lines) <= MAX_LINES else [*lines[:MAX_LINES], "…"])
