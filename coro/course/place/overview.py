"""`progress`: a learner's standing, as a table of text or of HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from coro.course.checker.markup import BAD, BOX, CALM, GOOD, TINT, card, inline, prose
from coro.course.needs_install import install_link
from coro.course.place.parts import parts, roads
from coro.course.place.standing import Standing, Work, standing
from coro.course.work.answers import Answer, oddities
from coro.course.work.outline import lessons
from coro.observe.messages import say, series, translated


class Look(NamedTuple):
    mark: str
    words: str
    colour: str = "inherit"


def _looks() -> dict[str, Look]:
    return {
        "passed": Look("✓", say("passed"), GOOD),
        "failed": Look("✗", say("not right yet"), BAD),
        "not checked": Look("?", say("not checked"), CALM),
        "not started": Look("○", say("not started")),
        "optional": Look("◇", say("optional")),
        "needs install": Look("–", say("needs an installed course")),
    }


def _columns() -> tuple[str, ...]:
    return say("Lesson"), say("Predictions"), say("Exercises"), say("Finished")


_OPEN = ("failed", "not checked")
# The other oddities do no harm.
_WORTH_SAYING = ("missing", "not code", "not python", "no check", "newer", "overridden")
_CELL = "padding: 0.15em 0.5em; text-align: left; overflow-wrap: normal"


def progress() -> "Overview":
    """How far you are in each lesson, as it was last saved, and where to go on."""
    return Overview(standing(Path()))


def advice(found: Standing) -> str:
    """Where to go on."""
    last, work = found.stopped_in(), found.go_on()
    if not found.lessons:
        return say("There are no lessons in this folder.")
    if work is None:
        if any(each.needs_install for each in _rows(found)):
            return say("You have finished all that a browser can run.")
        return say("You have finished every lesson in this folder.")
    if last is None:
        return say("Begin with {lesson}.", lesson=title(work))
    if last is work:
        return say("Go on where you stopped, in {lesson}.", lesson=title(work))
    return say(
        "You have finished {last}. Go on with {lesson}.",
        last=title(last),
        lesson=title(work),
    )


def title(work: Work) -> str:
    """With the name of the file, if that is not the lesson's own."""
    if not work.lesson:
        return work.path.stem
    words = translated(work.lesson.title).replace("`", "")
    is_renamed = work.path.name != work.lesson.file
    return f"{words} ({work.path.name})" if is_renamed else words


def looks(work: Work) -> list[tuple[str, Look]]:
    """The name of each exercise, and how to show it."""
    return [(answer.name, _looks()[_state(work, answer)]) for answer in work.answers]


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
    part: str = ""  # the title of the part that it begins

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
            return say(
                "{n} of {all}, {missed} missed", n=len(picked), all=asked, missed=missed
            )
        return say("{n} of {all}", n=len(picked), all=asked) if asked else ""

    @property
    def finished(self) -> str:
        return say("yes") if self.work and self.work.is_finished else ""


@dataclass(frozen=True, repr=False)
class Overview:
    """It displays itself as a cell's last line."""

    standing: Standing

    def __repr__(self) -> str:
        table, rows = [_columns()], _rows(self.standing)
        table += [(r.title, r.predictions, _in_words(r), r.finished) for r in rows]
        first, second, last = (max(len(row[n]) for row in table) for n in (0, 1, 3))
        # The exercises come last here, since their words may be many.
        lines = [f"{a:{first}}  {d:{last}}  {b:{second}}  {c}" for a, b, c, d in table]
        lines[1:] = [
            f"\n{row.part}\n{line}" if row.part else line
            for row, line in zip(rows, lines[1:], strict=True)
        ]
        paragraphs = [
            "\n".join(map(str.rstrip, lines)) if table[1:] else "",
            "\n".join(_notes(self.standing)),
            advice(self.standing),
        ]
        return "\n\n".join(filter(None, paragraphs))

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        words = say("In your own copy of the course, this shows how far you are.")
        return {}, {"coro": {"on_the_site": words, "personal": True}}

    def _repr_html_(self) -> str:
        words, work = advice(self.standing), self.standing.go_on()
        way = link(work, words) if work else inline(words)
        # It comes last, since Shift+Enter scrolls to the end of an output.
        body = f'{self.table()}<div style="{BOX}; font-weight: bold">{way}</div>'
        return card(say("Your progress, as last saved"), body)

    def table(self) -> str:
        """The lessons, the key to their marks, and any notes, as HTML."""
        rows, current = _rows(self.standing), self.standing.go_on()
        notes = "".join(map(prose, _notes(self.standing)))
        if not rows:
            return notes
        head = "".join(f'<th style="{_CELL}">{name}</th>' for name in _columns())
        body = "".join(_as_html(row, current) for row in rows)
        shown = {state for row in rows for state in row.states.values()}
        key = " &emsp;".join(_explained(state) for state in _looks() if state in shown)
        return (
            '<table style="margin: 0.4em 0; font: inherit; table-layout: auto">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
            f"<div>{key}</div>{prose(roads())}{notes}"
        )


def _rows(found: Standing) -> list[Row]:
    """A second file for a lesson has a row too, so that no work is out of sight."""
    broken = {path.name for path in found.unreadable}
    rows: list[Row] = []
    for lesson in lessons() if found.lessons else ():
        first = len(rows)
        if work := found.lessons.get(lesson.name):
            twins = [twin for twin in found.twins if twin.lesson is lesson]
            rows += [Row(title(each), each) for each in (work, *twins)]
        else:
            is_broken = lesson.file in broken
            why = say("cannot be read") if is_broken else say("not in this folder")
            rows.append(Row(translated(lesson.title).replace("`", ""), None, why))
        rows[first] = rows[first]._replace(part=parts().get(lesson.name[:2], ""))
    return rows + [Row(title(work), work) for work in found.others]


def _notes(found: Standing) -> Iterator[str]:
    if any("not checked" in row.states.values() for row in _rows(found)):
        yield say(
            "Not checked: no saved verdict is about the answer as it is now. Run the "
            "answer and its check, and save. If it stays, restart the kernel and run "
            "all cells."
        )
    for work in (*found.lessons.values(), *found.others):
        for answer in work.answers:
            if odd := [oddities()[o] for o in answer.oddities if o in _WORTH_SAYING]:
                yield say(
                    "{file}, {exercise}: {oddities}.",
                    file=work.path.name,
                    exercise=answer.name,
                    oddities=say("; ").join(odd),
                )
    for path, fault in found.unreadable.items():
        yield fault.left_as_it_is(path.name)


def _in_words(row: Row) -> str:
    if not (row.work and row.states):
        return row.remark
    counts = [
        say("{n} of {all} passed", n=row.work.count("passed"), all=len(row.states))
    ]
    for state in (*_OPEN, "needs install"):
        if names := [name for name, each in row.states.items() if each == state]:
            words = _looks()[state].words
            counts.append(say("{state}: {names}", state=words, names=series(names)))
    return say("; ").join(counts)


def _as_html(row: Row, current: Work | None) -> str:
    name = link(row.work, row.title) if row.work else inline(row.title)
    marks = " ".join(_marked(*each) for each in row.states.items()) or row.remark
    if row.needs_install:
        marks += f" {install_link(say('install'))}"
    cells = (name, row.predictions, marks, row.finished)
    body = "".join(f'<td style="{_CELL}">{cell}</td>' for cell in cells)
    tint = TINT if current and row.work is current else "none"
    part = f'<tr style="background: none"><th colspan="4" style="{_CELL}">{row.part}'
    heading = f"{part}</th></tr>" if row.part else ""
    return f'{heading}<tr style="background: {tint}">{body}</tr>'


def link(work: Work, text: str) -> str:
    address = quote(work.path.name, errors="replace")
    return f'<a href="{escape(address)}">{inline(text)}</a>'


def _marked(name: str, state: str) -> str:
    """Only an exercise that needs another look has its name beside its mark."""
    beside = f"&nbsp;{inline(name)}" if state in _OPEN else ""
    tip = escape(f"{name}: {_looks()[state].words}")
    return f'<span role="img" title="{tip}">{_mark(state)}{beside}</span>'


def _explained(state: str) -> str:
    words = _looks()[state].words
    words = install_link(words) if state == "needs install" else words
    return f'<span style="white-space: nowrap">{_mark(state)} {words}</span>'


def _mark(state: str) -> str:
    mark, _, colour = _looks()[state]
    return f'<strong style="color: {colour}">{mark}</strong>'
