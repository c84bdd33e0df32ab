"""Drawing one trace's lanes on a matplotlib Axes."""

import textwrap
from collections.abc import Sequence
from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from coro.observe.reprs import shorten
from coro.views.palette import TASK_COLOURS
from coro.views.prose import ASYNCIO_TERMS
from coro.views.timeline.layout import Layout, Window

MOST_LANES = 100
MOST_MARKS = 300  # more calls or arrows than this would hide the lanes
LONGEST_NAME = 28
INK, GREY, ALARM = "#222222", "#777777", "#B3261E"

# For each state: the height of its bar, and its style. Shape tells them apart too.
BARS: dict[str, tuple[float, dict[str, Any]]] = {
    "running": (0.5, {"facecolor": "#555555", "edgecolor": "none"}),
    "ready": (0.14, {"facecolor": "#C4C4C4", "edgecolor": "none"}),
    "paused": (0.04, {"facecolor": "#AAAAAA", "edgecolor": "none"}),
    "blocked": (0.3, {"facecolor": "white", "edgecolor": GREY, "hatch": "////"}),
}
MARKS: dict[str, tuple[str, dict[str, Any]]] = {
    "call": ("system call", {"marker": "v", "color": INK, "markersize": 4.5}),
    "done": ("done", {"marker": "o", "color": INK, "markerfacecolor": "white"}),
    "killed": ("killed", {"marker": "X", "color": INK, "markersize": 9}),
    "failed": ("failed", {"marker": "*", "color": ALARM, "markersize": 14}),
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


def draw(
    ax: Axes, layout: Layout, window: Window | None, title: str = ""
) -> dict[str, Artist]:
    """Draw the lanes, and return the legend's entries for what was drawn."""
    lanes = {task: lane for lane, (task, _) in enumerate(layout.tasks[:MOST_LANES])}
    left, right = window or (layout.start, layout.end)
    if window and layout.x == "steps":
        left, right = left - 0.5, right + 0.5
    width = right - left or 1
    layout = _clipped(layout, lanes, left, right)

    notes = []
    if len(layout.tasks) > MOST_LANES:
        notes.append(f"the first {MOST_LANES} of {len(layout.tasks):,} tasks")
    if len(layout.marks["call"]) > MOST_MARKS or len(layout.spans["running"]) > 1000:
        layout.marks["call"] = []
        notes.append("for detail, pass window=(first, last)")

    legend = _draw_spans(ax, layout, lanes, width)
    legend |= _draw_marks(ax, layout, lanes, width)
    legend |= _draw_arrows(ax, layout, lanes)
    ax.set_xlim(left - width * 0.012, left + width * 1.02)
    _label(ax, layout, notes, width)
    _title(ax, layout, title)
    terms = ASYNCIO_TERMS if layout.asyncio else {}
    return {terms.get(word, word): artist for word, artist in legend.items()}


def _clipped(
    layout: Layout, lanes: dict[int, int], left: float, right: float
) -> Layout:
    """Only what is in view, with a list for every kind of span, mark and arrow."""
    spans = {
        state: [
            (task, start, end)
            for task, start, end in layout.spans.get(state, ())
            if task in lanes and end >= left and start <= right
        ]
        for state in BARS
    }
    marks = {
        kind: [
            (task, at, text)
            for task, at, text in layout.marks.get(kind, ())
            if task in lanes and left <= at <= right
        ]
        for kind in MARKS
    }
    arrows = {
        kind: [
            (task, target, at)
            for task, target, at in layout.arrows.get(kind, ())
            if task in lanes and target in lanes
            if task != target and left <= at <= right
        ][:MOST_MARKS]
        for kind in ARROWS
    }
    return layout._replace(spans=spans, marks=marks, arrows=arrows)


def _draw_spans(
    ax: Axes, layout: Layout, lanes: dict[int, int], width: float
) -> dict[str, Artist]:
    legend: dict[str, Artist] = {}
    for state, (height, style) in BARS.items():
        spans = layout.spans[state]
        if not spans:
            continue
        boxes = []
        for task, start, end in spans:
            top, bottom = lanes[task] - height / 2, lanes[task] + height / 2
            boxes.append([(start, top), (end, top), (end, bottom), (start, bottom)])
        bars = PolyCollection(boxes, linewidth=0.6, gid=state, **style)
        if state == "running":
            colours = [TASK_COLOURS[lanes[t] % len(TASK_COLOURS)] for t, _, _ in spans]
            # A white edge parts wide steps, and a coloured one keeps thin ones visible.
            wide = [end - start > width / 120 for _, start, end in spans]
            edges = ["white" if w else c for w, c in zip(wide, colours, strict=True)]
            thin = 2.5 if len(spans) < 200 else 0.6
            bars.set(facecolor=colours, edgecolor=edges, zorder=2)
            bars.set_linewidth([0.8 if each else thin for each in wide])
        ax.add_collection(bars, autolim=False)
        if state in ("ready", "paused"):
            colour = style["facecolor"]
            legend[state] = Line2D([], [], color=colour, linewidth=1 + height * 20)
        else:
            legend[state] = Patch(linewidth=0.6, **style)
    return legend


def _draw_marks(
    ax: Axes, layout: Layout, lanes: dict[int, int], width: float
) -> dict[str, Artist]:
    legend: dict[str, Artist] = {}
    for kind, (label, style) in MARKS.items():
        if marks := layout.marks[kind]:
            lift = 0.31 if kind == "call" else 0
            xs = [at for _, at, _ in marks]
            ys = [lanes[task] - lift for task, _, _ in marks]
            style = {"markersize": 6 if len(lanes) <= 20 else 3} | style
            line = Line2D(xs, ys, linestyle="none", zorder=4, gid=kind, **style)
            ax.add_line(line)
            legend[label] = Line2D([], [], linestyle="none", **style)

    calls = layout.marks["call"]
    longest = max((len(text) for _, _, text in calls), default=0)
    if layout.x == "steps" and len(lanes) <= 8 and longest * width <= 130:
        for task, at, text in calls:
            place: Any = {"ha": "center", "va": "bottom", "fontsize": 7.5, "color": INK}
            ax.text(at, lanes[task] - 0.37, text, **place, **as_typed())
    return legend


def _draw_arrows(ax: Axes, layout: Layout, lanes: dict[int, int]) -> dict[str, Artist]:
    legend: dict[str, Artist] = {}
    for kind, line in ARROWS.items():
        if arrows := layout.arrows[kind]:
            ends = [[(at, lanes[task]), (at, lanes[to])] for task, to, at in arrows]
            style: Any = {"color": INK, "linewidth": 0.9, "linestyle": line}
            ax.add_collection(LineCollection(ends, zorder=3, gid=kind, **style))
            for head, down in (("v", True), ("^", False)):
                _draw_heads(ax, [b for a, b in ends if (b[1] > a[1]) == down], head)
            legend[kind] = Line2D([], [], **style)
    return legend


def _draw_heads(ax: Axes, tips: Sequence[tuple[float, int]], head: str) -> None:
    back = -0.1 if head == "v" else 0.1
    xs, ys = [x for x, _ in tips], [y + back for _, y in tips]
    ax.plot(xs, ys, head, color=INK, markersize=4, zorder=3)


def _label(ax: Axes, layout: Layout, notes: list[str], width: float) -> None:
    tasks, x = layout.tasks[:MOST_LANES], layout.x
    names = [f"{_lane_name(name)} ({task})" for task, name in tasks]
    size = 10 if len(tasks) <= 20 else 7.5
    ax.set_yticks(range(len(tasks)), names, fontsize=size, color=INK, **as_typed())
    ax.set_ylim(max(len(tasks), 1) - 0.5, -0.7)

    unit = {"simulated": "time (simulated)", "real": "time (seconds)"}[layout.clock]
    label = "step" if x == "steps" else unit
    ax.set_xlabel(f"{label} ({'; '.join(notes)})" if notes else label, color=INK)
    if x == "steps" and width <= 30:
        first = int(ax.get_xlim()[0]) + 1
        ax.set_xticks(range(first, min(first + int(width), layout.steps + 1)))
    else:
        whole = x == "steps" or (layout.clock == "simulated" and width >= 4)
        ax.xaxis.set_major_locator(MaxNLocator(12, integer=whole, steps=[1, 2, 5, 10]))
    if x == "time":
        ax.grid(axis="x", color="#EAEAEA", linewidth=0.8)
        ax.set_axisbelow(True)
    ax.tick_params(axis="y", length=0)
    ax.tick_params(axis="x", color=GREY, labelcolor=INK, labelsize=9)
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.spines["bottom"].set_color(GREY)


def _lane_name(name: str) -> str:
    return shorten(" ".join(name.split()), LONGEST_NAME)


def heading(layout: Layout, title: str = "") -> list[str]:
    """The lines above a timeline: its title, and what went wrong if anything did."""
    lines = textwrap.wrap(title, 80)
    if layout.outcome != "finished":
        problem = f"{layout.outcome.capitalize()}: {layout.problem}".replace("`", "")
        for line in problem.split("\n"):
            lines += textwrap.wrap(line, 80, max_lines=2, placeholder=" …")
    return lines if len(lines) <= 7 else [*lines[:6], "…"]


def _title(ax: Axes, layout: Layout, title: str) -> None:
    colour = ALARM if layout.outcome in ("failed", "deadlock") else INK
    text = "\n".join(heading(layout, title))
    ax.set_title(text, loc="left", fontsize=10.5, color=colour, **as_typed())
