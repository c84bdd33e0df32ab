"""What stands for a stepper where no script runs: two lines of text, and a picture."""

from textwrap import wrap
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from coro.observe.reprs import shorten
from coro.observe.trace import Trace, count
from coro.views.prose import Names, plain
from coro.views.sentences import sentences
from coro.views.stepper.shape import clock_matters
from coro.views.timeline import WIDTH, png, timeline
from coro.views.timeline.drawing import GREY, INK, as_typed

MOST_NAMED_STEPS = 12
MOST_ROWS = 14
ROW = 0.21  # inches
CODE_COLUMNS, STORY_COLUMNS = 50, 62


def summary(trace: Trace) -> str:
    """How the run ended, and who ran in its first steps."""
    size = count(len(trace.steps), "step")
    labels = Names(trace).labels
    if len(labels) == 1:
        lines = [f"Stepper: {size} of {next(iter(labels.values()))}"]
    else:
        order = [labels[task] for task in trace.order[:MOST_NAMED_STEPS]]
        order += ["…"] * (len(trace.steps) > MOST_NAMED_STEPS)
        lines = [f"Stepper: {size}" + (f": {', '.join(order)}" if order else "")]
    if trace.outcome != "finished":
        lines.insert(0, f"{trace.outcome.capitalize()}: {trace.problem}")
    return "\n".join(lines)


def picture(trace: Trace) -> bytes:
    """A timeline or, since one lane says little, a lone task's source and steps."""
    if len(trace.tasks) == 1:
        return png(story(trace))
    timed = trace.clock == "simulated" and clock_matters(trace)
    instant = any(step.start == step.end for step in trace.steps)
    return png(timeline(trace, x="time" if timed and not instant else "steps"))


def story(trace: Trace) -> Figure:
    code = [
        shorten(line, CODE_COLUMNS)
        for source in trace.sources
        for line in (*source.lines, "")
    ][:-1]
    steps = []
    if trace.outcome != "finished":
        steps += wrap(f"{trace.outcome.capitalize()}: {trace.problem}", STORY_COLUMNS)
    for number, sentence in enumerate(sentences(trace)[1 : MOST_ROWS + 2], 1):
        text = f"{number}.  {plain(sentence, quote='')}"
        steps += wrap(text, STORY_COLUMNS, subsequent_indent="     ")

    columns = [("Code", code, 0.02), ("Steps", steps, 0.48)]
    rows = min(max(len(code), len(steps)), MOST_ROWS + 1) + 2
    figure = Figure((WIDTH, rows * ROW), facecolor="white")
    figure.add_artist(Rectangle((0, 0), 0.465, 1, color="#F5F6F8"))
    for title, lines, left in columns:
        font: dict[str, Any] = {**as_typed(), "fontsize": 9.5}
        figure.text(left, 1 - 1.1 / rows, title, color=GREY, **font)
        if title == "Code":
            font["family"] = ["DejaVu Sans Mono", *font["family"]]
        shown = lines if len(lines) <= MOST_ROWS + 1 else [*lines[:MOST_ROWS], "…"]
        for row, line in enumerate(shown):
            figure.text(left, 1 - (row + 2.3) / rows, line, color=INK, **font)
    return figure
