"""Drawing a stepper's picture from its sketch (see `still.py`)."""

import json
from functools import lru_cache
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from coro.observe.messages import say
from coro.views.timeline.chart import GREY, INK, WIDTH, chart_of
from coro.views.timeline.figure import as_typed, new_figure
from coro.views.timeline.image import SCREEN_DPI, png
from coro.views.timeline.layout import Layout

ROW = 0.21  # inches


# JupyterLab saves every two minutes, and sends the same sketches each time.
@lru_cache(maxsize=256)
def picture(sketch: str) -> bytes:
    drawn = json.loads(sketch)
    if "timeline" in drawn:
        return png(new_figure([chart_of(Layout(**drawn["timeline"]))]))
    return png(story(drawn["code"], drawn["steps"]))


def story(code: list[str], steps: list[str]) -> Figure:
    rows = max(len(code), len(steps)) + 2
    figure = Figure((WIDTH / SCREEN_DPI, rows * ROW), facecolor="white")
    figure.add_artist(Rectangle((0, 0), 0.465, 1, color="#F5F6F8"))
    font: dict[str, Any] = {**as_typed(), "fontsize": 9.5}
    mono = font | {"family": ["DejaVu Sans Mono", *font["family"]]}
    columns = [(say("Code"), code, 0.02, mono), (say("Steps"), steps, 0.48, font)]
    for title, lines, left, face in columns:
        figure.text(left, 1 - 1.1 / rows, title, color=GREY, **font)
        for row, line in enumerate(lines):
            figure.text(left, 1 - (row + 2.3) / rows, line, color=INK, **face)
    return figure
