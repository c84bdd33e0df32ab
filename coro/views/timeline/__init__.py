"""Timelines: a lane for each task, along steps or along the clock.

matplotlib takes a second to load, so it loads with the first timeline that is drawn.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from coro.observe import as_trace
from coro.views.timeline.image import png
from coro.views.timeline.layout import Axis, Layout, Window, lay_out

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["png", "side_by_side", "timeline"]

MOST_STEPS = 100_000


def timeline(
    source: Any,
    ax: Axes | None = None,
    *,
    x: Axis = "steps",
    window: Window | None = None,
) -> Figure:
    """Draw a Trace, or record and draw a Scheduler or a lone generator.

    With `x="time"` it runs along the clock. `window=(first, last)` shows only a part.
    """
    from coro.views.timeline.figure import in_axes, new_figure

    _check(x, window)
    layout = _layout(source, x)
    if ax is None:
        return new_figure({"": layout}, window)
    return in_axes(ax, layout, window)


def side_by_side(
    sources: Mapping[str, Any], *, x: Axis = "steps", window: Window | None = None
) -> Figure:
    """Draw several runs on one scale, each under its title, to compare them."""
    from coro.views.timeline.figure import new_figure

    if not isinstance(sources, Mapping) or not sources:
        raise TypeError(
            "side_by_side() needs a dict from titles to traces, such as "
            '{"before": first, "after": second}.'
        )
    _check(x, window)
    return new_figure({str(t): _layout(each, x) for t, each in sources.items()}, window)


def _check(x: object, window: Any) -> None:
    if x not in ("steps", "time"):
        raise ValueError(f'x must be "steps" or "time", but got {x!r}.')
    match window:
        case None:
            pass
        case (int() | float() as first, int() | float() as last) if first < last:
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
