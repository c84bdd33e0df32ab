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
from coro.course.work.answers import oddities
from coro.course.work.outline import lessons
from coro.observe.messages import say, series, translated


class Look(NamedTuple):
    mark: str
    words: str
    colour: str = "inherit"


def looks() -> dict[str, Look]:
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
        if "needs install" in found.states:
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


class Row(NamedTuple):
    part: str  # the title of the part that it begins
    work: Work | None
    cells: tuple[str, ...]  # in words, one for each column


@dataclass(frozen=True, repr=False)
class Overview:
    """It displays itself as a cell's last line."""

    standing: Standing

    def __repr__(self) -> str:
        rows, lines = [Row("", None, _columns()), *_rows(self.standing)], []
        first, second, last = (max(len(r.cells[n]) for r in rows) for n in (0, 1, 3))
        for part, _, (name, picks, exercises, finished) in rows if rows[1:] else ():
            # The exercises come last here, since their words may be many.
            line = f"{name:{first}}  {finished:{last}}  {picks:{second}}  {exercises}"
            lines += ["", part, line.rstrip()] if part else [line.rstrip()]
        paragraphs = [lines, [*_notes(self.standing)], [advice(self.standing)]]
        return "\n\n".join("\n".join(each) for each in paragraphs if each)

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
        rows, current = [*_rows(self.standing)], self.standing.go_on()
        notes = "".join(map(prose, _notes(self.standing)))
        if not rows:
            return notes
        head = "".join(f'<th style="{_CELL}">{name}</th>' for name in _columns())
        body = "".join(_as_html(row, current) for row in rows)
        key = " &emsp;".join(
            _explained(s) for s in looks() if s in self.standing.states
        )
        return (
            '<table style="margin: 0.4em 0; font: inherit; table-layout: auto">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
            f"<div>{key}</div>{prose(roads())}{notes}"
        )


def _rows(found: Standing) -> Iterator[Row]:
    """A second file for a lesson has a row too, so that no work is out of sight."""
    broken = {path.name for path in found.unreadable}
    for lesson in lessons() if found.lessons else ():
        part = parts().get(lesson.name[:2], "")
        if work := found.lessons.get(lesson.name):
            yield _row(work, part)
            yield from (_row(twin) for twin in found.twins if twin.lesson is lesson)
        else:
            is_broken = lesson.file in broken
            why = say("cannot be read") if is_broken else say("not in this folder")
            name = translated(lesson.title).replace("`", "")
            yield Row(part, None, (name, "", why, ""))
    yield from map(_row, found.others)


def _row(work: Work, part: str = "") -> Row:
    finished = say("yes") if work.is_finished else ""
    return Row(part, work, (title(work), _picks(work), _in_words(work), finished))


def _notes(found: Standing) -> Iterator[str]:
    if "not checked" in found.states:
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


def _picks(work: Work) -> str:
    picked = work.predictions
    asked = len(work.lesson.predictions if work.lesson else picked)
    if missed := sum(record["picks"][0] != record["answer"] for record in picked):
        return say(
            "{n} of {all}, {missed} missed", n=len(picked), all=asked, missed=missed
        )
    return say("{n} of {all}", n=len(picked), all=asked) if asked else ""


def _in_words(work: Work) -> str:
    counts = [say("{n} of {all} passed", n=work.count("passed"), all=len(work.answers))]
    for state in (*_OPEN, "needs install"):
        if names := [name for name, each in work.states.items() if each == state]:
            words = looks()[state].words
            counts.append(say("{state}: {names}", state=words, names=series(names)))
    return say("; ").join(counts) if work.answers else ""


def _as_html(row: Row, current: Work | None) -> str:
    name, picks, marks, finished = row.cells
    if work := row.work:
        marks = " ".join(_marked(*each) for each in work.states.items())
        if "needs install" in work.states.values():
            marks += f" {install_link(say('install'))}"
    cells = link(work, name) if work else inline(name), picks, marks, finished
    body = "".join(f'<td style="{_CELL}">{cell}</td>' for cell in cells)
    tint = TINT if work and work is current else "none"
    part = f'<tr style="background: none"><th colspan="4" style="{_CELL}">{row.part}'
    heading = f"{part}</th></tr>" if row.part else ""
    return f'{heading}<tr style="background: {tint}">{body}</tr>'


def link(work: Work, text: str) -> str:
    address = quote(work.path.name, errors="replace")
    return f'<a href="{escape(address)}">{inline(text)}</a>'


def _marked(name: str, state: str) -> str:
    """Only an exercise that needs another look has its name beside its mark."""
    beside = f"&nbsp;{inline(name)}" if state in _OPEN else ""
    tip = escape(f"{name}: {looks()[state].words}")
    return f'<span role="img" title="{tip}">{_mark(state)}{beside}</span>'


def _explained(state: str) -> str:
    words = looks()[state].words
    words = install_link(words) if state == "needs install" else words
    return f'<span style="white-space: nowrap">{_mark(state)} {words}</span>'


def _mark(state: str) -> str:
    mark, _, colour = looks()[state]
    return f'<strong style="color: {colour}">{mark}</strong>'
