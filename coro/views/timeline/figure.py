"""Painting charts with matplotlib."""

from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from coro.views.palette import task_colour
from coro.views.timeline.chart import ALARM, GREY, INK, WIDTH, Chart, describe
from coro.views.timeline.image import SCREEN_DPI, png
from coro.views.timeline.spoken import alt_text

TYPE = 11.2  # points, which are 20 px on a slide

MARKS: dict[str, dict[str, Any]] = {
    "call": {"marker": "v", "color": INK, "markersize": 4.5},
    "done": {"marker": "o", "color": INK, "markerfacecolor": "white"},
    "killed": {"marker": "X", "color": INK, "markersize": 9},
    "failed": {"marker": "*", "color": ALARM, "markersize": 14},
}
ARROWS = {"fork": "solid", "kill": "dashed"}

_FALLBACK_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Noto Sans SC",
    "Source Han Sans SC",
    "PingFang SC",
    "Hiragino Sans GB",
    "Microsoft YaHei",
    "SimHei",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Arial Unicode MS",
    "Noto Emoji",
    "Segoe UI Emoji",
    "Symbola",
)


@cache
def as_typed() -> dict[str, Any]:
    """Text options that show a learner's words as they are, Chinese included."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    family = ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed)]
    return {"family": family, "parse_math": False, "usetex": False}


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
    _legend(ax, _draw(ax, chart), loc="upper left", bbox_to_anchor=(1, 1))
    figure: Any = ax.figure
    return figure.figure  # type: ignore[no-any-return]


def new_figure(charts: list[Chart], width: int = WIDTH) -> Figure:
    """Draw charts one above another."""
    heights = [each.height for each in charts]
    height = sum(heights) + sum(30 + 20 * len(each.heading) for each in charts) + 65
    size = width / SCREEN_DPI, height / SCREEN_DPI
    figure = TimelineFigure(size, facecolor="white", layout="constrained")
    figure.summary = describe(charts)
    figure.alt = alt_text([each.account for each in charts])
    axes = figure.subplots(len(charts), squeeze=False, height_ratios=heights)[:, 0]
    entries: dict[str, Artist] = {}
    for ax, chart in zip(axes, charts, strict=True):
        ax.set_facecolor("white")
        entries |= _draw(ax, chart)
    _legend(figure, entries, loc="outside lower center", ncols=len(entries))
    return figure


def _legend(parent: Axes | Figure, entries: dict[str, Artist], **place: Any) -> None:
    if entries:
        place |= {"frameon": False, "fontsize": TYPE, "labelcolor": INK}
        place |= {"handlelength": 1.3, "handletextpad": 0.35, "columnspacing": 0.8}
        parent.legend([*entries.values()], [*entries], **place)


def _draw(ax: Axes, chart: Chart) -> dict[str, Artist]:
    """Draw the lanes, and return the legend's entries for what was drawn."""
    legend = _draw_bars(ax, chart) | _draw_marks(ax, chart) | _draw_arrows(ax, chart)
    _label(ax, chart)
    return {chart.terms.get(kind, kind): artist for kind, artist in legend.items()}


def _draw_bars(ax: Axes, chart: Chart) -> dict[str, Artist]:
    legend: dict[str, Artist] = {}
    for kind, ((height, fill, edge, hatch), spans) in chart.bars.items():
        boxes = []
        for lane, start, end in spans:
            top, bottom = lane - height / 2, lane + height / 2
            boxes.append([(start, top), (end, top), (end, bottom), (start, bottom)])
        style: Any = {"facecolor": fill, "edgecolor": edge, "hatch": hatch or None}
        bars = PolyCollection(boxes, linewidth=0.6, gid=kind, **style)
        if kind == "running":
            colours = [task_colour(lane) for lane, _, _ in spans]
            # A coloured edge keeps a thin step visible.
            wide = [chart.is_wide(start, end) for _, start, end in spans]
            edges = ["white" if w else c for w, c in zip(wide, colours, strict=True)]
            thin = 2.5 if len(spans) < 200 else 0.6
            bars.set(facecolor=colours, edgecolor=edges, zorder=2)
            bars.set_linewidth([0.8 if each else thin for each in wide])
        ax.add_collection(bars, autolim=False)
        if height < 0.2:
            legend[kind] = Line2D([], [], color=fill, linewidth=1 + height * 20)
        else:
            legend[kind] = Patch(linewidth=0.6, **style)
    return legend


def _draw_marks(ax: Axes, chart: Chart) -> dict[str, Artist]:
    legend: dict[str, Artist] = {}
    for kind, marks in chart.marks.items():
        lift = 0.31 if kind == "call" else 0
        xs, ys = [at for _, at in marks], [lane - lift for lane, _ in marks]
        style: Any = {"markersize": 6 if len(chart.names) <= 20 else 3} | MARKS[kind]
        ax.add_line(Line2D(xs, ys, linestyle="none", zorder=4, gid=kind, **style))
        legend[kind] = Line2D([], [], linestyle="none", **style)
    size = min(TYPE, 7.5 / (chart.crowding or 1))
    place: Any = {"ha": "center", "va": "bottom", "fontsize": size, "color": INK}
    for lane, at, text in chart.named_calls:
        ax.text(at, lane - 0.37, text, **place, **as_typed())
    return legend


def _draw_arrows(ax: Axes, chart: Chart) -> dict[str, Artist]:
    legend: dict[str, Artist] = {}
    for kind, arrows in chart.arrows.items():
        ends = [[(at, lane), (at, to)] for lane, to, at in arrows]
        style: Any = {"color": INK, "linewidth": 0.9, "linestyle": ARROWS[kind]}
        ax.add_collection(LineCollection(ends, zorder=3, gid=kind, **style))
        for head, down, back in (("v", True, -0.1), ("^", False, 0.1)):
            tips = [b for a, b in ends if (b[1] > a[1]) == down]
            xs, ys = [x for x, _ in tips], [y + back for _, y in tips]
            ax.plot(xs, ys, head, color=INK, markersize=4, zorder=3)
        legend[kind] = Line2D([], [], **style)
    return legend


def _label(ax: Axes, chart: Chart) -> None:
    lanes = len(chart.names)
    size = TYPE if lanes <= 20 else 7.5
    ax.set_yticks(range(lanes), chart.names, fontsize=size, color=INK, **as_typed())
    ax.set_ylim(max(lanes, 1) - 0.5, -0.7)

    ax.set_xlabel(chart.axis, color=INK, fontsize=TYPE, **as_typed())
    if chart.ticks is None:
        locator = MaxNLocator(12, integer=chart.whole, steps=[1, 2, 5, 10])
        ax.xaxis.set_major_locator(locator)
    else:
        ax.set_xticks(chart.ticks)
    ax.set_xlim(chart.limits)
    if chart.grid:
        ax.grid(axis="x", color="#EAEAEA", linewidth=0.8)
        ax.set_axisbelow(True)
    ax.tick_params(axis="y", length=0)
    ax.tick_params(axis="x", color=GREY, labelcolor=INK, labelsize=TYPE)
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.spines["bottom"].set_color(GREY)

    text, colour = "\n".join(chart.heading), ALARM if chart.alarm else INK
    ax.set_title(text, loc="left", fontsize=TYPE, color=colour, **as_typed())
