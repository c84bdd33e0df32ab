"""Timelines: a lane for each task, along steps or along the clock.

A trace becomes a `layout`, and that a `chart`, which matplotlib paints. It takes a
second to load, so it loads with the first timeline. The browser has none, and there
`svg` paints the same chart. It does so in other languages too, since matplotlib may
have no font for them, and the reader's browser has.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from coro.languages import ENGLISH, language_now, speaking
from coro.observe import as_trace
from coro.views.timeline.chart import WIDTH, Chart, chart_of, on_one_scale
from coro.views.timeline.image import Picture, picture, png
from coro.views.timeline.layout import Axis, Layout, Window, lay_out

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from coro.views.timeline.svg import Drawing

__all__ = ["Picture", "paint", "picture", "png", "side_by_side", "timeline"]

MOST_STEPS = 100_000


def timeline(
    source: Any,
    ax: Axes | None = None,
    *,
    x: Axis = "steps",
    window: Window | None = None,
) -> Figure | Drawing:
    """Draw a Trace, or record and draw a Scheduler or a lone generator.

    With `x="time"` it runs along the clock. `window=(first, last)` shows only a part.
    """
    _check(x, window)
    if ax is None:
        return paint([chart_of(_layout(source, x), window)])
    from coro.views.timeline.figure import in_axes

    with speaking(ENGLISH):
        return in_axes(ax, chart_of(_layout(source, x), window))


def side_by_side(
    sources: Mapping[str, Any], *, x: Axis = "steps", window: Window | None = None
) -> Figure | Drawing:
    """Draw several runs on one scale, each under its title, to compare them."""
    if not isinstance(sources, Mapping) or not sources:
        raise TypeError(
            "side_by_side() needs a dict from titles to traces, such as "
            '{"before": first, "after": second}.'
        )
    _check(x, window)
    charts = [chart_of(_layout(each, x), window, str(t)) for t, each in sources.items()]
    return paint(on_one_scale(charts))


def paint(charts: list[Chart], width: int = WIDTH) -> Figure | Drawing:
    """Charts one above another, in a picture so many pixels wide."""
    if language_now() == ENGLISH and find_spec("matplotlib"):
        from coro.views.timeline.figure import new_figure

        return new_figure(charts, width)
    from coro.views.timeline.svg import Drawing

    return Drawing(charts, width)


def _check(x: object, window: Any) -> None:
    if x not in ("steps", "time"):
        raise ValueError(f'x must be "steps" or "time", but got {x!r}.')
    match window:
        case None:
            pass
        case (int() | float(), int() | float()) if 0 < window[1] - window[0] < math.inf:
            pass
        case _:
            raise ValueError(f"window must be (first, last), but got {window!r}.")


def _layout(source: Any, x: Axis) -> Layout:
    trace = as_trace(source)
    if len(trace.steps) > MOST_STEPS:
        raise ValueError(
            f"A timeline can show {MOST_STEPS:,} steps, and this trace has "
            f"{len(trace.steps):,}. Record fewer, with a smaller max_steps."
        )
    return lay_out(trace, x)
