"""The commonest mistakes in each exercise and prediction, with nameless examples."""

import ast
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from coro.commands.report.likeness import CANNOT_UNPARSE, without_remarks
from coro.commands.report.papers import Mark
from coro.course.authoring import Choice, Exercise, Quiz
from coro.course.work.records import Record
from coro.observe.reprs import shorten

MAX_LINES = 60  # of an example


@dataclass(frozen=True)
class Mistake:
    students: list[str]
    code: str
    case: str
    finding: str
    diagnosis: str


@dataclass(frozen=True)
class Vote:
    """Those whose first pick was one choice."""

    choice: Choice
    is_right: bool
    students: list[str]


def mistakes(exercise: Exercise, marks: dict[str, Mark]) -> list[Mistake]:
    """The failed answers of these students in groups, the largest first."""
    groups: dict[tuple[str, ...], dict[str, Mark]] = {}
    for student, mark in marks.items():
        if mark.verdict == "failed":
            # A diagnosis may quote the student's own names, as code.
            cause = re.sub(r"`[^`]*`|[0-9]+", "_", mark.diagnosis)
            key = (cause,) if cause else (mark.case, mark.miss)
            groups.setdefault(key, {})[student] = mark
    largest = sorted(groups.values(), key=len, reverse=True)
    return [_mistake(exercise, group) for group in largest]


def votes(quiz: Quiz, picks: dict[str, Record]) -> list[Vote]:
    """For each choice, the commonest first."""
    # Another version of a lesson may have other choices, or another order.
    first: dict[str, list[str]] = {choice.output: [] for choice in quiz.choices}
    for student, record in picks.items():
        first.setdefault(record["choices"][record["picks"][0]], []).append(student)
    # To ask the quiz would be to run its program.
    answers = Counter(record["choices"][record["answer"]] for record in picks.values())
    ((right, _),) = answers.most_common(1)
    choices = {choice.output: choice for choice in quiz.choices}
    gone = "This choice is from another version of the lesson."
    found = [
        Vote(choices.get(text) or Choice(shorten(text, 500), gone), text == right, who)
        for text, who in first.items()
    ]
    return sorted(found, key=lambda vote: len(vote.students), reverse=True)


def _mistake(exercise: Exercise, group: dict[str, Mark]) -> Mistake:
    """The example is the shortest answer, which is the easiest to read on a wall."""
    student, mark = min(group.items(), key=lambda each: len(each[1].source))
    words = [
        re.escape(word)
        for word in re.findall(r"[^\W\d_]{2,}|\d{4,}", student)
        if not re.search(rf"(?i)\b{re.escape(word)}\b", exercise.code)
    ]
    own_name = rf"(?i)(?<![a-z])(?:{'|'.join(words)})(?![a-z])" if words else "(?!)"
    texts = (_bare(mark.source), mark.case, mark.finding, mark.diagnosis)
    code, case, finding, diagnosis = (
        re.sub(own_name, "someone", text[:5_000]) for text in texts
    )
    return Mistake([*group], code, case, finding, diagnosis)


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
