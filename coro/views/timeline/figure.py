"""The matplotlib figure round one or more charts: its size and its legend."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coro.views.timeline.chart import INK, WIDTH, Chart, describe
from coro.views.timeline.drawing import TYPE, draw
from coro.views.timeline.image import SCREEN_DPI, png
from coro.views.timeline.spoken import alt_text


class TimelineFigure(Figure):
    """Shows itself in a notebook. pyplot does not know it, so it never shows twice."""

    summary = alt = ""

    def _repr_png_(self) -> tuple[bytes, dict[str, int | str]]:
        width = round(self.get_figwidth() * SCREEN_DPI)
        return png(self), {"width": width, "alt": self.alt}

    def __repr__(self) -> str:
        return self.summary


def in_axes(ax: Axes, chart: Chart) -> Figure:
    """Draw a chart in a figure that the caller has made."""
    _legend(ax, draw(ax, chart), loc="upper left", bbox_to_anchor=(1, 1))
    figure: Any = ax.figure
    return figure.figure  # type: ignore[no-any-return]


def new_figure(charts: list[Chart], width: int = WIDTH) -> Figure:
    """Draw charts one above another."""
    heights = [each.lane_height * (max(1, len(each.names)) + 0.2) for each in charts]
    height = sum(heights) + sum(30 + 20 * len(each.heading) for each in charts) + 65
    size = width / SCREEN_DPI, height / SCREEN_DPI
    figure = TimelineFigure(size, facecolor="white", layout="constrained")
    figure.summary = describe(charts)
    figure.alt = alt_text([each.account for each in charts])
    axes = figure.subplots(len(charts), squeeze=False, height_ratios=heights)[:, 0]
    entries: dict[str, Artist] = {}
    for ax, chart in zip(axes, charts, strict=True):
        ax.set_facecolor("white")
        entries |= draw(ax, chart)
    _legend(figure, entries, loc="outside lower center", ncols=len(entries))
    return figure


def _legend(parent: Axes | Figure, entries: dict[str, Artist], **place: Any) -> None:
    if entries:
        place |= {"frameon": False, "fontsize": TYPE, "labelcolor": INK}
        place |= {"handlelength": 1.3, "handletextpad": 0.35, "columnspacing": 0.8}
        parent.legend([*entries.values()], [*entries], **place)
