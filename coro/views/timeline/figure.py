"""The figure round one or more timelines: its size, its scale and its legend."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coro.observe.wording import count
from coro.views.timeline.drawing import INK, MOST_LANES, draw, heading
from coro.views.timeline.image import SCREEN_DPI, png
from coro.views.timeline.layout import Layout, Window

# In inches. By this width `etc/jupyterlab/coro.json` knows a timeline, which it lets
# scroll in a narrow window, since its labels would shrink past reading.
WIDTH = 9


class TimelineFigure(Figure):
    """Shows itself in a notebook. pyplot does not know it, so it never shows twice."""

    summary = ""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return png(self), {"width": round(self.get_figwidth() * SCREEN_DPI)}

    def __repr__(self) -> str:
        return f"<Timeline {self.summary}>"


def in_axes(ax: Axes, layout: Layout, window: Window | None) -> Figure:
    """Draw a timeline in a figure that the caller has made."""
    _legend(ax, draw(ax, layout, window), loc="upper left", bbox_to_anchor=(1, 1))
    figure: Any = ax.figure
    return figure.figure  # type: ignore[no-any-return]


def new_figure(layouts: dict[str, Layout], window: Window | None = None) -> Figure:
    """Draw timelines on one scale, each under its title."""
    heights = [_lanes_height(layout) for layout in layouts.values()]
    lines = sum(len(heading(layout, title)) for title, layout in layouts.items())
    height = sum(heights) + 0.3 * len(layouts) + 0.2 * lines + 0.65
    figure = TimelineFigure((WIDTH, height), facecolor="white", layout="constrained")
    figure.summary = "; ".join(
        f"{title}{' ' if title else ''}{_summary(layout)}"
        for title, layout in layouts.items()
    )
    axes = figure.subplots(len(layouts), squeeze=False, height_ratios=heights)[:, 0]
    entries: dict[str, Artist] = {}
    for ax, (title, layout) in zip(axes, layouts.items(), strict=True):
        ax.set_facecolor("white")
        entries |= draw(ax, layout, window, title)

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


def _summary(layout: Layout) -> str:
    size = f"{count(layout.steps, 'step')}, {count(len(layout.tasks), 'task')}"
    if layout.outcome == "finished":
        return f"finished: {size}"
    return f"{layout.outcome}: {layout.problem} ({size})"


def _lanes_height(layout: Layout) -> float:
    lanes = max(1, min(len(layout.tasks), MOST_LANES))
    each = 0.46 if lanes <= 8 else 0.27 if lanes <= 20 else 0.15
    return each * (lanes + 0.2)


def _legend(parent: Axes | Figure, entries: dict[str, Artist], **place: Any) -> None:
    if entries:
        place |= {"frameon": False, "fontsize": 9, "labelcolor": INK}
        place |= {"handlelength": 1.6, "handletextpad": 0.5, "columnspacing": 1.2}
        parent.legend([*entries.values()], [*entries], **place)
