"""What stands for a stepper where no script runs: some text, and a picture.

A live stepper has no use for the picture, and matplotlib is slow to load. So a stepper
displays a sketch, the data of its picture, and whoever saves the notebook draws it.
"""

import json
from base64 import b64encode
from html import escape
from textwrap import wrap
from typing import Any

from coro.observe.messages import counted, say, series
from coro.observe.trace import Trace
from coro.observe.values.reprs import shorten
from coro.observe.wording import as_text, headline
from coro.views.prose import Names, plain
from coro.views.sentences import sentences
from coro.views.stepper.alarms import mistakes
from coro.views.stepper.shape import clock_matters
from coro.views.timeline.chart import chart_of
from coro.views.timeline.layout import lay_out
from coro.views.timeline.spoken import alt_text

SKETCH = "application/vnd.coro.sketch"
PICTURE_PLACE = "<!--picture-->"

MOST_NAMED_STEPS = 12
MOST_TOLD_STEPS = 200
MOST_ROWS = 14
CODE_COLUMNS, STORY_COLUMNS = 50, 62


def summary(trace: Trace) -> str:
    """How the run ended, and who ran in its first steps."""
    steps = counted("{n:,} step", "{n:,} steps", len(trace.steps))
    labels = Names(trace).labels
    order = [labels[task] for task in trace.order[:MOST_NAMED_STEPS]]
    order += ["…"] * (len(trace.steps) > MOST_NAMED_STEPS)
    lines: list[str] = []
    if trace.outcome != "finished":
        lines.append(headline(trace.outcome, trace.problem))
    if len(labels) == 1:
        (task,) = labels.values()
        lines.append(say("Stepper: {steps} of {task}", steps=steps, task=task))
    elif order:
        lines.append(say("Stepper: {steps}: {order}", steps=steps, order=series(order)))
    else:
        lines.append(say("Stepper: {steps}", steps=steps))
    for _, words, step in mistakes(trace):
        text = as_text(words)
        if step:  # One from before the first step says so itself.
            text = say("Step {n:,}: {mistake}", n=step, mistake=text)
        lines.append(text)
    return "\n".join(lines)


def caption(trace: Trace) -> str:
    """The summary, as HTML."""
    return f'<pre style="white-space: pre-wrap">{escape(summary(trace))}</pre>'


def account(trace: Trace) -> str:
    """The sentence of each of the first steps, as HTML."""
    told = sentences(trace)[1 : MOST_TOLD_STEPS + 1]
    items = "".join(f"<li>{escape(plain(each, quote=''))}</li>" for each in told)
    more = len(trace.steps) - len(told)
    rest = counted("And {n:,} more step.", "And {n:,} more steps.", more)
    return f"<ol>{items}</ol>" + f"<p>{rest}</p>" * bool(more)


def sketch(trace: Trace) -> dict[str, Any]:
    """A timeline or, since one lane says little, a lone task's source and steps."""
    if len(trace.tasks) == 1:
        told = story(trace)
        opening = say("This picture shows a task's code, and its first steps.")
        return {**told, "alt": " ".join(" ".join([opening, *told["steps"]]).split())}
    timed = trace.clock == "simulated" and clock_matters(trace)
    instant = any(step.start == step.end for step in trace.steps)
    layout = lay_out(trace, "time" if timed and not instant else "steps")
    return {"timeline": layout._asdict(), "alt": alt_text([chart_of(layout).account])}


def story(trace: Trace) -> dict[str, list[str]]:
    code = [
        shorten(line, CODE_COLUMNS)
        for source in trace.sources
        for line in (*source.lines, "")
    ][:-1]
    steps = wrap(headline(trace.outcome, trace.problem), STORY_COLUMNS)
    for number, sentence in enumerate(sentences(trace)[1 : MOST_ROWS + 2], 1):
        text = f"{number}.  {plain(sentence, quote='')}"
        steps += wrap(text, STORY_COLUMNS, subsequent_indent="     ")
    return {
        column: lines if len(lines) <= MOST_ROWS + 1 else [*lines[:MOST_ROWS], "…"]
        for column, lines in (("code", code), ("steps", steps))
    }


def add_picture(data: dict[str, Any]) -> None:
    """If an output's data holds a sketch, put the picture in its place."""
    if drawn := data.pop(SKETCH, None):
        from coro.views.stepper.picture import picture

        data["image/png"] = png = b64encode(picture(drawn)).decode()
        # An untrusted notebook shows the HTML without its script, and not the PNG.
        alt = escape(json.loads(drawn).get("alt", say("A picture of the run")))
        image = f'<img alt="{alt}" src="data:image/png;base64,{png}">'
        # A notebook's file may hold a text as a list of its lines.
        data["text/html"] = "".join(data["text/html"]).replace(PICTURE_PLACE, image, 1)
