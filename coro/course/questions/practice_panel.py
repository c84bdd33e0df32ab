"""`practice`: endless questions on policies, each answered with its timeline."""

import json
from collections import Counter
from pathlib import Path
from textwrap import indent
from typing import Any
from unicodedata import east_asian_width

import anywidget
import traitlets

from coro.course.checker.markup import BAD, CALM, GOOD, TINT, block, card, image, prose
from coro.course.checker.quoting import own_traceback
from coro.course.questions.practice import Ask, Drill, Unreadable, drill
from coro.course.work.records import MIME, VERSION, is_sound
from coro.observe.messages import say, series, together
from coro.views.portable import Portable, StaticForm
from coro.views.timeline import paint, picture
from coro.views.timeline.chart import chart_of
from coro.views.timeline.layout import lay_out

# The z-index lifts the panel above the overlay that turns slides. On a slide, the
# answer and its timeline take the place of the question.
_STYLE = f"""
.coro-panel {{ position: relative; z-index: 1; padding: 0.3em 0.9em; line-height: 1.5;
  display: flex; flex-wrap: wrap; align-items: flex-start; gap: 0 0.8em;
  border-left: 4px solid {CALM}; font-size: var(--jp-content-font-size1);
  color: var(--jp-content-font-color1); }}
.coro-panel > * {{ flex: 1 1 26em; min-width: 0; max-width: 44em; }}
.coro-controls {{ display: flex; flex-wrap: wrap; align-items: center; gap: 0.4em; }}
.coro-controls :is(input, button) {{ font: inherit; color: inherit; background: none;
  padding: 0.2em 0.9em; border: 1px solid rgb(128 128 128); border-radius: 4px; }}
.coro-controls input {{ width: 9em; padding: 0.2em 0.4em; }}
.coro-controls button {{ font-weight: 600; background: {TINT}; cursor: pointer; }}
.jp-Deck .jp-Cell .coro-panel code {{ font-size: inherit; }}
.jp-Deck .coro-panel:has([role="status"] img) [data-shows="statement"] {{
  display: none; }}
"""


class PracticePanel(Portable, anywidget.AnyWidget):
    """One question at a time, with a box for the reply.

    The page keeps the place (etc/labextension/practice.js). It hears of each change,
    and answers a new panel with the place that was reached before.
    """

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    _css = _STYLE
    statement = traitlets.Unicode().tag(sync=True)
    score = traitlets.Unicode().tag(sync=True)
    feedback = traitlets.Unicode().tag(sync=True)
    labels = traitlets.Dict().tag(sync=True)

    def __init__(self, seed: int | str, ask: Ask | None) -> None:
        labels = {
            "answer": say("Answer"),
            "check": say("Check"),
            "reveal": say("Show me"),
            "next": say("Next"),
        }
        super().__init__(labels=labels)
        self._seed, self._ask = seed, ask
        self.results: list[str] = []  # how each question went at the first try
        self.on_msg(self._hear)
        self._go_to(1)

    def next(self) -> None:
        """Go on to a fresh question."""
        self._note("skipped")
        self._go_to(self.number + 1)

    def check(self, reply: str) -> None:
        """Mark a reply."""
        try:
            slip = self.drill.mark(reply)
        except Unreadable as advice:
            self.feedback = card(say("Not marked yet"), prose(str(advice)))
            return
        self._note("right" if slip is None else "wrong")
        if slip is None:
            self.feedback = card(say("✓ Right"), _answer(self.drill), GOOD)
        else:
            self.feedback = card(
                say("✗ Not quite"), prose(slip) + _answer(self.drill), BAD
            )

    def reveal(self) -> None:
        """Show the answer without marking."""
        self._note("shown")
        self.feedback = card(say("The answer"), _answer(self.drill))

    def static_form(self) -> StaticForm:
        first = drill(self._seed, 1, self._ask)
        title = _title(first, 1)
        text = (title, first.rule.text, indent(_table(first), "    "), first.question)
        answer = say("The answer")
        html = (
            f'{_statement(first)}<details><summary style="cursor: pointer">'
            f"{answer}</summary>{_answer(first)}</details>"
            + prose(say("For more questions, run this cell in JupyterLab."))
        )
        html = f'<div class="coro-first-question">{card(title, html)}</div>'
        return {"text/plain": "\n\n".join(text), "text/html": html}

    def _go_to(self, number: int) -> None:
        self.number, self.drill = number, drill(self._seed, number, self._ask)
        title = _title(self.drill, number)
        self.statement = f"<strong>{title}</strong>{_statement(self.drill)}"
        self.feedback = ""
        self._tell_the_page()

    def _note(self, result: str) -> None:
        # Any verdict shows the answer, so only the first one counts.
        if len(self.results) < self.number:
            self.results.append(result)
            self._tell_the_page()

    def _tell_the_page(self) -> None:
        tally = Counter(self.results)
        words = {
            "right": say("{n} right", n=tally["right"]),
            "wrong": say("{n} wrong", n=tally["wrong"]),
            "shown": say("{n} shown", n=tally["shown"]),
            "skipped": say("{n} skipped", n=tally["skipped"]),
        }
        counts = [words[result] for result in words if tally[result]]
        score = say("So far: {counts}.", counts=series(counts)) if counts else ""
        self.score = prose(score)
        record = {
            "version": VERSION,
            "kind": "practice",
            "name": json.dumps([self._seed, self._ask]),
            "number": self.number,
            "results": list(self.results),
        }
        place = say("You are at practice {n}.", n=self.number)
        told = together(place, score, say("Run this cell to go on."))
        self.send({MIME: record, "words": told})

    def _hear(self, _: object, message: Any, buffers: object) -> None:
        try:
            self._obey(message)
        except Exception as error:
            # It would otherwise go to a log that nobody reads.
            told = block(own_traceback(error))
            self.feedback = card(say("Something went wrong"), told, BAD)

    def _obey(self, message: Any) -> None:
        match message.get(MIME, message):
            case {"action": "check", "reply": str(reply)}:
                self.check(reply)
            case {"action": "reveal"}:
                self.reveal()
            case {"action": "next"}:
                self.next()
            case record if is_sound(record) and record["kind"] == "practice":
                self.results = record["results"]
                self._go_to(record["number"])


def _title(question: Drill, number: int) -> str:
    return say("Practice {n}: {rule}", n=number, rule=question.rule.name)


def _table(question: Drill) -> str:
    rows: list[tuple[object, ...]]
    rows = [(say("job"), say("arrival"), say("length"), say("priority"))]
    rows += [(j.name, j.arrival, j.length, j.priority) for j in question.jobs]
    widths = (3, 9, 8, 10) if question.rule.has_priorities else (3, 9, 8)

    def cell(value: object, width: int) -> str:
        # A Chinese character takes two columns.
        width -= sum(east_asian_width(letter) == "W" for letter in str(value))
        return f"{value:>{width}}" if width > 3 else f"{value:{width}}"

    return "\n".join("".join(map(cell, row, widths)) for row in rows)


def _statement(question: Drill) -> str:
    table = block(_table(question))
    return prose(question.rule.text) + table + prose(question.question)


def _answer(question: Drill) -> str:
    # It shares the page's width with the question.
    drawn = picture(paint([chart_of(lay_out(question.run.trace, "time"))], width=500))
    return prose(question.working) + image(drawn)


def practice(seed: int | str = 1, ask: Ask | None = None) -> PracticePanel:
    """Ask about policies for as long as you like: for orders, turnarounds or both."""
    if not isinstance(seed, int | str):
        raise TypeError(f"seed must be a whole number or a string, not {seed!r}.")
    if ask not in (None, "order", "turnaround"):
        raise ValueError(f"ask must be 'order', 'turnaround' or None, not {ask!r}.")
    return PracticePanel(seed, ask)
