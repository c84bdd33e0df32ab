"""`practice`: endless questions on policies, each answered with its timeline."""

import json
from collections.abc import Callable
from textwrap import indent
from typing import Any

import ipywidgets

from coro.course.checker.markup import BAD, CALM, GOOD, block, card, image, prose
from coro.course.checker.quoting import own_traceback
from coro.course.questions.practice import Ask, Drill, Unreadable, drill
from coro.course.work.records import MIME, VERSION
from coro.views.portable import Portable, StaticForm
from coro.views.timeline import paint, picture
from coro.views.timeline.chart import chart_of
from coro.views.timeline.layout import lay_out

# The z-index lifts the panel above the overlay that turns slides.
_STYLE = f"""<style>
.coro-panel {{ position: relative; z-index: 1; padding: 0.3em 0.9em;
  border-left: 4px solid {CALM}; font-size: var(--jp-content-font-size1); }}
.coro-panel .widget-html, .coro-panel .widget-html-content, .coro-panel .widget-label,
.coro-panel .jupyter-button, .coro-panel input[type="text"] {{
  font-size: inherit; line-height: 1.5; min-width: 0; height: auto; }}
.coro-panel .widget-html-content {{ max-width: 100%; }}
.coro-panel .jupyter-button {{ padding: 0.2em 0.9em; font-weight: 600; }}
</style>"""
_RESULTS = ("right", "wrong", "shown", "skipped")


class PracticePanel(Portable, ipywidgets.VBox):  # type: ignore[misc]
    """One question at a time, with a box for the reply.

    The page keeps the place (etc/labextension/practice.js). It hears of each change,
    and answers a new panel with the place that was reached before.
    """

    def __init__(self, seed: int | str, ask: Ask | None) -> None:
        super().__init__()
        self.add_class("coro-panel")
        self._seed, self._ask = seed, ask
        self.results: list[str] = []  # how each question went at the first try
        self._score = ipywidgets.HTML()
        self._statement, self.feedback = ipywidgets.HTML(), ipywidgets.HTML()
        self.reply = ipywidgets.Text(
            description="Answer",
            # The reply arrives whole, on Enter or on leaving the box.
            continuous_update=False,
            layout={"width": "13em"},
            style={"description_width": "auto"},
        )
        self.buttons = {}
        for label, action in (
            ("Check", self.check),
            ("Show me", self.reveal),
            ("Next", self.next),
        ):
            button = ipywidgets.Button(description=label, layout={"width": "auto"})
            button.on_click(self._callback(action))
            self.buttons[label] = button
        self.reply.observe(self._callback(self.check), "value")
        controls = _row([self.reply, *self.buttons.values()], "center")
        halves = [
            ipywidgets.VBox([self._statement, controls, self._score]),
            self.feedback,
        ]
        for half in halves:
            half.layout.flex, half.layout.max_width = "1 1 26em", "44em"
            half.layout.margin = "0 0.8em 0 0"
        style = ipywidgets.HTML(_STYLE, layout={"display": "none"})
        self.children = (style, _row(halves, "flex-start"))
        self.on_msg(self._resume)
        self._go_to(1)

    def next(self) -> None:
        """Go on to a fresh question."""
        self._note("skipped")
        self._go_to(self.number + 1)

    def check(self) -> None:
        """Mark what is in the box."""
        try:
            slip = self.drill.mark(self.reply.value)
        except Unreadable as advice:
            self._say(card("Not marked yet", prose(str(advice))))
            return
        self._note("right" if slip is None else "wrong")
        if slip is None:
            self._say(card("✓ Right", _answer(self.drill), GOOD))
        else:
            self._say(card("✗ Not quite", prose(slip) + _answer(self.drill), BAD))

    def reveal(self) -> None:
        """Show the answer without marking."""
        self._note("shown")
        self._say(card("The answer", _answer(self.drill)))

    def static_form(self) -> StaticForm:
        first = drill(self._seed, 1, self._ask)
        title = _title(first, 1)
        text = (title, first.rule.text, indent(_table(first), "    "), first.question)
        html = (
            f'{_statement(first)}<details><summary style="cursor: pointer">The answer'
            f"</summary>{_answer(first)}</details>"
            + prose("For more questions, run this cell in JupyterLab.")
        )
        html = f'<div class="coro-first-question">{card(title, html)}</div>'
        return {"text/plain": "\n\n".join(text), "text/html": html}

    def _go_to(self, number: int) -> None:
        self.number, self.drill = number, drill(self._seed, number, self._ask)
        title = _title(self.drill, number)
        self._statement.value = f"<strong>{title}</strong>{_statement(self.drill)}"
        self.reply.value = ""
        self._say("")
        self._tell_the_page()

    def _note(self, result: str) -> None:
        # Any verdict shows the answer, so only the first one counts.
        if len(self.results) < self.number:
            self.results.append(result)
            self._tell_the_page()

    def _tell_the_page(self) -> None:
        counts = [f"{n} {r}" for r in _RESULTS if (n := self.results.count(r))]
        score = f"So far: {', '.join(counts)}." if counts else ""
        self._score.value = prose(score)
        record = {
            "version": VERSION,
            "kind": "practice",
            "name": json.dumps([self._seed, self._ask]),
            "number": self.number,
            "results": list(self.results),
        }
        words = f"You are at practice {self.number}. {score} Run this cell to go on."
        self.send({MIME: record, "words": words})

    def _resume(self, _: object, message: Any, buffers: object) -> None:
        match message.get(MIME):
            case {"number": int(number), "results": [*results]} if (
                number > 0
                and number - len(results) in (0, 1)
                and all(result in _RESULTS for result in results)
            ):
                self.results = results
                self._go_to(number)

    def _say(self, html: str) -> None:
        self.feedback.value = f'<div role="status">{html}</div>'

    def _callback(self, action: Callable[[], None]) -> Callable[[object], None]:
        """Wrap `action`, whose error would otherwise go to a log that nobody reads."""

        def handle(_: object) -> None:
            try:
                action()
            except Exception as error:
                told = block(own_traceback(error))
                self._say(card("Something went wrong", told, BAD))

        return handle


def _row(children: list[ipywidgets.Widget], align: str) -> ipywidgets.Box:
    """Widgets side by side, wrapping on a narrow page."""
    layout = {"flex_flow": "row wrap", "align_items": align}
    return ipywidgets.Box(children, layout=layout)


def _title(question: Drill, number: int) -> str:
    return f"Practice {number}: {question.rule.name}"


def _table(question: Drill) -> str:
    rows = ["job  arrival  length  priority"]
    for job in question.jobs:
        rows.append(f"{job.name:3}{job.arrival:9}{job.length:8}{job.priority:10}")
    width = None if question.rule.has_priorities else len("job  arrival  length")
    return "\n".join(line[:width] for line in rows)


def _statement(question: Drill) -> str:
    table = block(_table(question))
    return prose(question.rule.text) + table + prose(question.question)


def _answer(question: Drill) -> str:
    # It shares the page's width with the question.
    drawn = picture(paint([chart_of(lay_out(question.run.trace, "time"))], width=500))
    return prose(question.working) + image(drawn, f"Timeline: {question.order}")


def practice(seed: int | str = 1, ask: Ask | None = None) -> PracticePanel:
    """Ask about policies for as long as you like: for orders, turnarounds or both."""
    if not isinstance(seed, int | str):
        raise TypeError(f"seed must be a whole number or a string, not {seed!r}.")
    if ask not in (None, "order", "turnaround"):
        raise ValueError(f"ask must be 'order', 'turnaround' or None, not {ask!r}.")
    return PracticePanel(seed, ask)
