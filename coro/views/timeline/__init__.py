"""Timelines: a lane for each task, along steps or along the clock."""

import io
import warnings
from collections.abc import Mapping
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coro.observe import Trace, as_trace
from coro.views.timeline.drawing import INK, MOST_LANES, draw, heading
from coro.views.timeline.spans import Axis

MOST_STEPS = 100_000
WIDTH = 9  # inches
SCREEN_DPI = 100
PNG_DPI = 150  # sharp on a dense screen

Window = tuple[float, float]


class TimelineFigure(Figure):
    """Shows itself in a notebook. pyplot does not know it, so it never shows twice."""

    summary = ""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return png(self), {"width": round(self.get_figwidth() * SCREEN_DPI)}

    def __repr__(self) -> str:
        return f"<Timeline {self.summary}>"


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
    _check(x, window)
    trace = _trace(source)
    if ax is None:
        return _figure({"": trace}, x, window)
    _legend(ax, draw(ax, trace, x, window), loc="upper left", bbox_to_anchor=(1, 1))
    figure: Any = ax.figure
    return figure.figure  # type: ignore[no-any-return]


def side_by_side(
    sources: Mapping[str, Any], *, x: Axis = "steps", window: Window | None = None
) -> Figure:
    """Draw several runs on one scale, each under its title, to compare them."""
    if not isinstance(sources, Mapping) or not sources:
        raise TypeError(
            "side_by_side() needs a dict from titles to traces, such as "
            '{"before": first, "after": second}.'
        )
    _check(x, window)
    return _figure({str(t): _trace(each) for t, each in sources.items()}, x, window)


def png(figure: Figure) -> bytes:
    """The figure as a PNG file's bytes, the same each time."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # A box in the picture says that no font has the character; once is enough.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        dpi = PNG_DPI if figure.get_figheight() < 10 else SCREEN_DPI
        figure.savefig(buffer, format="png", dpi=dpi, metadata={"Software": None})
    return buffer.getvalue()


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


def _trace(source: Any) -> Trace:
    trace = as_trace(source)
    if len(trace.steps) > MOST_STEPS:
        raise ValueError(
            f"A timeline can show {MOST_STEPS:,} steps, and this trace has "
            f"{len(trace.steps):,}. Record fewer, with a smaller max_steps."
        )
    return trace


def _figure(traces: dict[str, Trace], x: Axis, window: Window | None) -> Figure:
    heights = [_lanes_height(trace) for trace in traces.values()]
    lines = sum(len(heading(trace, title)) for title, trace in traces.items())
    height = sum(heights) + 0.3 * len(traces) + 0.2 * lines + 0.65
    figure = TimelineFigure((WIDTH, height), facecolor="white", layout="constrained")
    figure.summary = "; ".join(
        f"{title}{' ' if title else ''}{repr(trace).removeprefix('<Trace ')[:-1]}"
        for title, trace in traces.items()
    )
    axes = figure.subplots(len(traces), squeeze=False, height_ratios=heights)[:, 0]
    entries: dict[str, Artist] = {}
    for ax, (title, trace) in zip(axes, traces.items(), strict=True):
        ax.set_facecolor("white")
        entries |= draw(ax, trace, x, window, title)

    widest = max(axes, key=lambda ax: ax.get_xlim()[1])
    limits = min(ax.get_xlim()[0] for ax in axes), widest.get_xlim()[1]
    for ax in axes:
        if ax is not widest:
            ax.set_xticks(widest.get_xticks())
        ax.set_xlim(limits)
    if len({ax.get_xlabel() for ax in axes}) == 1:
        for ax in axes[:-1]:
            ax.set_xlabel("")
    _legend(figure, entries, loc="outside lower center", ncols=len(entries))
    return figure


def _lanes_height(trace: Trace) -> float:
    lanes = max(1, min(len(trace.tasks), MOST_LANES))
    each = 0.46 if lanes <= 8 else 0.27 if lanes <= 20 else 0.15
    return each * (lanes + 0.2)


def _legend(parent: Axes | Figure, entries: dict[str, Artist], **place: Any) -> None:
    if entries:
        place |= {"frameon": False, "fontsize": 9, "labelcolor": INK}
        place |= {"handlelength": 1.6, "handletextpad": 0.5, "columnspacing": 1.2}
        parent.legend([*entries.values()], [*entries], **place)
