"""`progress`: a learner's standing, as a table of text or of HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from coro.course.checker.markup import BAD, BOX, CALM, GOOD, TINT, card, inline, prose
from coro.course.work.answers import ODDITIES, Answer
from coro.course.work.outline import Lesson, lessons
from coro.course.work.standing import Standing, Work, standing

_LOOKS = {
    "passed": ("✓", "passed", GOOD),
    "failed": ("✗", "not right yet", BAD),
    "not checked": ("?", "not checked", CALM),
    "not started": ("○", "not started", "inherit"),
}
_OPEN = ("failed", "not checked")
# The other oddities do no harm.
_WORTH_SAYING = ("missing", "not code", "not python", "no check", "newer")
_UNCHECKED = (
    "Not checked: no saved verdict is about the answer as it is now. "
    "Run the answer and its check, and save."
)
_COLUMNS = ("Lesson", "Predictions", "Exercises")
_CELL = "padding: 0.15em 0.5em; text-align: left; overflow-wrap: normal"


def progress() -> "Overview":
    """How far you are in each lesson, as it was last saved, and where to go on."""
    return Overview(standing(Path()))


def advice(found: Standing) -> tuple[str, Work | None]:
    """Words that lead up to the lesson to go on with, and that lesson."""
    last, work = found.stopped_in(), found.go_on()
    if not found.lessons:
        return "There are no lessons in this folder.", None
    if work is None:
        return "You have finished every lesson in this folder.", None
    if last is None:
        return "Begin with", work
    if last is work:
        return "Go on where you stopped, in", work
    return f"You have finished {title(last)}. Go on with", work


def title(work: Work) -> str:
    return work.lesson.title.replace("`", "") if work.lesson else work.path.stem


def title_and_file(work: Work) -> str:
    is_renamed = work.lesson and work.path.name != work.lesson.file
    return f"{title(work)} ({work.path.name})" if is_renamed else title(work)


class Row(NamedTuple):
    title: str
    work: Work | None
    remark: str = ""  # why there is no work

    @property
    def answers(self) -> list[Answer]:
        return self.work.answers if self.work else []

    @property
    def predictions(self) -> str:
        if not self.work:
            return ""
        picked, lesson = self.work.predictions, self.work.lesson
        missed = sum(record["picks"][0] != record["answer"] for record in picked)
        asked = len(lesson.predictions if lesson else picked)
        words = f"{len(picked)} of {asked}" if asked else ""
        return f"{words}, {missed} missed" if missed else words


@dataclass(frozen=True, repr=False)
class Overview:
    """It displays itself as a cell's last line."""

    standing: Standing

    def __repr__(self) -> str:
        table = [_COLUMNS]
        table += [(r.title, r.predictions, _in_words(r)) for r in self._rows()]
        first, second = (max(len(row[n]) for row in table) for n in (0, 1))
        lines = [f"{a:{first}}  {b:{second}}  {c}".rstrip() for a, b, c in table]
        words, work = advice(self.standing)
        parts = [
            "\n".join(lines) if table[1:] else "",
            "\n".join(self._notes()),
            f"{words} {title_and_file(work)}." if work else words,
        ]
        return "\n\n".join(filter(None, parts))

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        words = "In your own copy of the course, this shows how far you are."
        return {}, {"coro": {"on_the_site": words, "personal": True}}

    def _repr_html_(self) -> str:
        words, work = advice(self.standing)
        body = ""
        if rows := "".join(_as_html(row, work) for row in self._rows()):
            head = "".join(f'<th style="{_CELL}">{name}</th>' for name in _COLUMNS)
            key = " &emsp;".join(
                f"{_mark(verdict)}&nbsp;{look[1]}" for verdict, look in _LOOKS.items()
            )
            body = (
                '<table style="margin: 0.4em 0; font: inherit; table-layout: auto">'
                f"<thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
                f"<div>{key}</div>"
            )
        body += "".join(map(prose, self._notes()))
        # It comes last, since Shift+Enter scrolls to the end of an output.
        link = f" {_link(work, title_and_file(work))}." if work else ""
        body += f'<div style="{BOX}; font-weight: bold">{inline(words)}{link}</div>'
        return card("Your progress, as last saved", body)

    def _rows(self) -> list[Row]:
        found = self.standing
        broken = {path.name for path in found.unreadable}

        def row(lesson: Lesson) -> Row:
            if work := found.lessons.get(lesson.name):
                return Row(title(work), work)
            why = "cannot be read" if lesson.file in broken else "not in this folder"
            return Row(lesson.title.replace("`", ""), None, why)

        rows = [row(lesson) for lesson in lessons()] if found.lessons else []
        return rows + [Row(title(work), work) for work in found.others]

    def _notes(self) -> Iterator[str]:
        found = self.standing
        counted = [*found.lessons.values(), *found.others]
        if any(work.count("not checked") for work in counted):
            yield _UNCHECKED
        for work in counted:
            for answer in work.answers:
                if odd := [ODDITIES[o] for o in answer.oddities if o in _WORTH_SAYING]:
                    yield f"{work.path.name}, {answer.name}: {'; '.join(odd)}."
        for twin in found.twins:
            shown = next(work for work in counted if work.lesson is twin.lesson)
            yield (
                f"{twin.path.name} is not shown: it is the same lesson as "
                f"{shown.path.name}, and has no more work in it."
            )
        for path, fault in found.unreadable.items():
            yield f"{path.name} {fault}. It is left as it is."


def _in_words(row: Row) -> str:
    if not (row.work and row.answers):
        return row.remark
    parts = [f"{row.work.count('passed')} of {len(row.answers)} passed"]
    for verdict in _OPEN:
        if names := [each.name for each in row.answers if each.verdict == verdict]:
            parts.append(f"{_LOOKS[verdict][1]}: {', '.join(names)}")
    return "; ".join(parts)


def _as_html(row: Row, current: Work | None) -> str:
    name = _link(row.work, row.title) if row.work else inline(row.title)
    marks = " ".join(map(_marked, row.answers))
    is_current = current and row.work and row.work.lesson is current.lesson
    tint = TINT if is_current else "none"
    return (
        f'<tr style="background: {tint}">'
        f'<td style="{_CELL}">{name}</td>'
        f'<td style="{_CELL}">{row.predictions}</td>'
        f'<td style="{_CELL}">{marks or row.remark}</td></tr>'
    )


def _link(work: Work, text: str) -> str:
    address = quote(work.path.name, errors="replace")
    return f'<a href="{escape(address)}">{inline(text)}</a>'


def _marked(answer: Answer) -> str:
    """Only an exercise that needs another look has its name beside its mark."""
    name = f"&nbsp;{inline(answer.name)}" if answer.verdict in _OPEN else ""
    tip = escape(f"{answer.name}: {_LOOKS[answer.verdict][1]}")
    return f'<span title="{tip}">{_mark(answer.verdict)}{name}</span>'


def _mark(verdict: str) -> str:
    mark, _, colour = _LOOKS[verdict]
    return f'<strong style="color: {colour}">{mark}</strong>'
