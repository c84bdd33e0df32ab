"""`progress`: a learner's standing, as a table of text or of HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from coro.course.browser.refusals import install_page
from coro.course.checker.markup import BAD, BOX, CALM, GOOD, TINT, card, inline, prose
from coro.course.place.standing import Standing, Work, standing
from coro.course.work.answers import ODDITIES, Answer
from coro.course.work.outline import lessons


class Look(NamedTuple):
    mark: str
    words: str
    colour: str = "inherit"


_LOOKS = {
    "passed": Look("✓", "passed", GOOD),
    "failed": Look("✗", "not right yet", BAD),
    "not checked": Look("?", "not checked", CALM),
    "not started": Look("○", "not started"),
    "optional": Look("◇", "optional"),
    "needs install": Look("–", "needs an installed course"),
}
_OPEN = ("failed", "not checked")
# The other oddities do no harm.
_WORTH_SAYING = ("missing", "not code", "not python", "no check", "newer", "overridden")
_UNCHECKED = (
    "Not checked: no saved verdict is about the answer as it is now. Run the answer "
    "and its check, and save. If it stays, restart the kernel and run all cells."
)
_COLUMNS = ("Lesson", "Predictions", "Exercises", "Finished")
_CELL = "padding: 0.15em 0.5em; text-align: left; overflow-wrap: normal"


def progress() -> "Overview":
    """How far you are in each lesson, as it was last saved, and where to go on."""
    return Overview(standing(Path()))


def advice(found: Standing) -> str:
    """Where to go on."""
    last, work = found.stopped_in(), found.go_on()
    if not found.lessons:
        return "There are no lessons in this folder."
    if work is None:
        if any(each.needs_install for each in _rows(found)):
            return "You have finished all that a browser can run."
        return "You have finished every lesson in this folder."
    if last is None:
        return f"Begin with {title(work)}."
    if last is work:
        return f"Go on where you stopped, in {title(work)}."
    return f"You have finished {title(last)}. Go on with {title(work)}."


def title(work: Work) -> str:
    """With the name of the file, if that is not the lesson's own."""
    if not work.lesson:
        return work.path.stem
    words = work.lesson.title.replace("`", "")
    is_renamed = work.path.name != work.lesson.file
    return f"{words} ({work.path.name})" if is_renamed else words


def looks(work: Work) -> list[tuple[str, Look]]:
    """The name of each exercise, and how to show it."""
    return [(answer.name, _LOOKS[_state(work, answer)]) for answer in work.answers]


def _state(work: Work, answer: Answer) -> str:
    if work.cannot_run(answer.name) and answer.verdict not in ("passed", "failed"):
        return "needs install"
    is_optional = work.lesson and answer.name in work.lesson.optional
    is_left = is_optional and answer.verdict == "not started"
    return "optional" if is_left else answer.verdict


class Row(NamedTuple):
    title: str
    work: Work | None
    remark: str = ""  # why there is no work

    @property
    def states(self) -> dict[str, str]:
        work = self.work
        return {each.name: _state(work, each) for each in work.answers} if work else {}

    @property
    def needs_install(self) -> bool:
        return "needs install" in self.states.values()

    @property
    def predictions(self) -> str:
        if not self.work:
            return ""
        picked, lesson = self.work.predictions, self.work.lesson
        missed = sum(record["picks"][0] != record["answer"] for record in picked)
        asked = len(lesson.predictions if lesson else picked)
        if missed:
            return f"{len(picked)} of {asked}, {missed} missed"
        return f"{len(picked)} of {asked}" if asked else ""

    @property
    def finished(self) -> str:
        return "yes" if self.work and self.work.is_finished else ""


@dataclass(frozen=True, repr=False)
class Overview:
    """It displays itself as a cell's last line."""

    standing: Standing

    def __repr__(self) -> str:
        table = [_COLUMNS]
        table += [
            (row.title, row.predictions, _in_words(row), row.finished)
            for row in _rows(self.standing)
        ]
        first, second, last = (max(len(row[n]) for row in table) for n in (0, 1, 3))
        # The exercises come last here, since their words may be many.
        lines = [f"{a:{first}}  {d:{last}}  {b:{second}}  {c}" for a, b, c, d in table]
        parts = [
            "\n".join(map(str.rstrip, lines)) if table[1:] else "",
            "\n".join(_notes(self.standing)),
            advice(self.standing),
        ]
        return "\n\n".join(filter(None, parts))

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        words = "In your own copy of the course, this shows how far you are."
        return {}, {"coro": {"on_the_site": words, "personal": True}}

    def _repr_html_(self) -> str:
        words, work = advice(self.standing), self.standing.go_on()
        way = _link(work, words) if work else inline(words)
        # It comes last, since Shift+Enter scrolls to the end of an output.
        body = f'{self.table()}<div style="{BOX}; font-weight: bold">{way}</div>'
        return card("Your progress, as last saved", body)

    def table(self) -> str:
        """The lessons, the key to their marks, and any notes, as HTML."""
        rows, current = _rows(self.standing), self.standing.go_on()
        notes = "".join(map(prose, _notes(self.standing)))
        if not rows:
            return notes
        head = "".join(f'<th style="{_CELL}">{name}</th>' for name in _COLUMNS)
        body = "".join(_as_html(row, current) for row in rows)
        shown = {state for row in rows for state in row.states.values()}
        key = " &emsp;".join(_explained(state) for state in _LOOKS if state in shown)
        return (
            '<table style="margin: 0.4em 0; font: inherit; table-layout: auto">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
            f"<div>{key}</div>{notes}"
        )


def _rows(found: Standing) -> list[Row]:
    """A second file for a lesson has a row too, so that no work is out of sight."""
    broken = {path.name for path in found.unreadable}
    rows = []
    for lesson in lessons() if found.lessons else ():
        if work := found.lessons.get(lesson.name):
            twins = [twin for twin in found.twins if twin.lesson is lesson]
            rows += [Row(title(each), each) for each in (work, *twins)]
        else:
            why = "cannot be read" if lesson.file in broken else "not in this folder"
            rows.append(Row(lesson.title.replace("`", ""), None, why))
    return rows + [Row(title(work), work) for work in found.others]


def _notes(found: Standing) -> Iterator[str]:
    if any("not checked" in row.states.values() for row in _rows(found)):
        yield _UNCHECKED
    for work in (*found.lessons.values(), *found.others):
        for answer in work.answers:
            if odd := [ODDITIES[o] for o in answer.oddities if o in _WORTH_SAYING]:
                yield f"{work.path.name}, {answer.name}: {'; '.join(odd)}."
    for path, fault in found.unreadable.items():
        yield f"{path.name} {fault}. It is left as it is."


def _in_words(row: Row) -> str:
    if not (row.work and row.states):
        return row.remark
    parts = [f"{row.work.count('passed')} of {len(row.states)} passed"]
    for state in (*_OPEN, "needs install"):
        if names := [name for name, each in row.states.items() if each == state]:
            parts.append(f"{_LOOKS[state].words}: {', '.join(names)}")
    return "; ".join(parts)


def _as_html(row: Row, current: Work | None) -> str:
    name = _link(row.work, row.title) if row.work else inline(row.title)
    marks = " ".join(_marked(*each) for each in row.states.items()) or row.remark
    if row.needs_install:
        marks += f" {_install_link('install')}"
    cells = (name, row.predictions, marks, row.finished)
    body = "".join(f'<td style="{_CELL}">{cell}</td>' for cell in cells)
    tint = TINT if current and row.work is current else "none"
    return f'<tr style="background: {tint}">{body}</tr>'


def _link(work: Work, text: str) -> str:
    address = quote(work.path.name, errors="replace")
    return f'<a href="{escape(address)}">{inline(text)}</a>'


def _install_link(text: str) -> str:
    return f'<a href="{escape(install_page())}" target="_blank">{text}</a>'


def _marked(name: str, state: str) -> str:
    """Only an exercise that needs another look has its name beside its mark."""
    beside = f"&nbsp;{inline(name)}" if state in _OPEN else ""
    tip = escape(f"{name}: {_LOOKS[state].words}")
    return f'<span role="img" title="{tip}">{_mark(state)}{beside}</span>'


def _explained(state: str) -> str:
    words = _LOOKS[state].words
    words = _install_link(words) if state == "needs install" else words
    return f'<span style="white-space: nowrap">{_mark(state)} {words}</span>'


def _mark(state: str) -> str:
    mark, _, colour = _LOOKS[state]
    return f'<strong style="color: {colour}">{mark}</strong>'
