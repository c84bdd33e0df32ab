"""`practice`: endless questions on policies, each answered with its timeline."""

from textwrap import indent

import ipywidgets

from coro.course.markup import BAD, GOOD, block, card, picture, prose
from coro.course.questions.panel import Panel, row
from coro.course.questions.practice import Ask, Drill, Unreadable, drill
from coro.views.portable import StaticForm


class PracticePanel(Panel):
    """One question at a time, with a box for the reply."""

    def __init__(self, seed: int | str, ask: Ask | None) -> None:
        super().__init__()
        self._seed, self._ask = seed, ask
        self.number = 0
        self._statement = ipywidgets.HTML()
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
            button.on_click(self.callback(action))
            self.buttons[label] = button
        self.reply.observe(self.callback(self.check), "value")
        controls = row([self.reply, *self.buttons.values()], align_items="center")
        halves = [ipywidgets.VBox([self._statement, controls]), self.feedback]
        for half in halves:
            half.layout.flex, half.layout.max_width = "1 1 26em", "44em"
            half.layout.margin = "0 0.8em 0 0"
        self.show([row(halves)])
        self.next()

    def next(self) -> None:
        """Go on to a fresh question."""
        self.number += 1
        self.drill = drill(self._seed, self.number, self._ask)
        title = _title(self.drill, self.number)
        self._statement.value = f"<strong>{title}</strong>{_statement(self.drill)}"
        self.reply.value = ""
        self.say("")

    def check(self) -> None:
        """Mark what is in the box."""
        try:
            slip = self.drill.mark(self.reply.value)
        except Unreadable as advice:
            self.say(card("Not marked yet", prose(str(advice))))
            return
        if slip is None:
            self.say(card("✓ Right", _answer(self.drill), GOOD))
        else:
            self.say(card("✗ Not quite", prose(slip) + _answer(self.drill), BAD))

    def reveal(self) -> None:
        """Show the answer without marking."""
        self.say(card("The answer", _answer(self.drill)))

    def static_form(self) -> StaticForm:
        first = drill(self._seed, 1, self._ask)
        title = _title(first, 1)
        text = (title, first.rule.text, indent(_table(first), "    "), first.question)
        html = (
            f'{_statement(first)}<details><summary style="cursor: pointer">The answer'
            f"</summary>{_answer(first)}</details>"
            + prose("For more questions, run this cell in JupyterLab.")
        )
        return {"text/plain": "\n\n".join(text), "text/html": card(title, html)}


def _title(question: Drill, number: int) -> str:
    return f"Practice {number}: {question.rule.name}"


def _table(question: Drill) -> str:
    rows = ["job  arrival  length  priority"]
    for job in question.jobs:
        rows.append(f"{job.name:3}{job.arrival:9}{job.length:8}{job.priority:10}")
    width = None if question.rule.name == "priority" else len("job  arrival  length")
    return "\n".join(line[:width] for line in rows)


def _statement(question: Drill) -> str:
    table = block(_table(question))
    return prose(question.rule.text) + table + prose(question.question)


def _answer(question: Drill) -> str:
    # matplotlib takes a second to load, which importing the course need not pay.
    from coro.views import timeline
    from coro.views.timeline import png

    figure = timeline(question.run.trace, x="time")
    figure.set_figwidth(5)  # It shares the page's width with the question.
    return prose(question.working) + picture(png(figure), f"Timeline: {question.order}")


def practice(seed: int | str = 1, ask: Ask | None = None) -> PracticePanel:
    """Ask about policies for as long as you like: for orders, turnarounds or both."""
    if not isinstance(seed, int | str):
        raise TypeError(f"seed must be a whole number or a string, not {seed!r}.")
    if ask not in (None, "order", "turnaround"):
        raise ValueError(f"ask must be 'order', 'turnaround' or None, not {ask!r}.")
    return PracticePanel(seed, ask)
