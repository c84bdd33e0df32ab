"""Painting charts as SVG, for a Python that has no matplotlib: the browser's."""

import math
from collections.abc import Callable, Iterator
from html import escape
from typing import Any
from unicodedata import east_asian_width

from coro.views.palette import task_colour
from coro.views.timeline.chart import ALARM, GREY, INK, WIDTH, Chart, Look, describe
from coro.views.timeline.image import picture
from coro.views.timeline.spoken import alt_text

# Each is drawn round the origin.
MARKS = {
    "call": f'<path d="M-4-3h8L0 4z" fill="{INK}"/>',
    "done": f'<circle r="4" fill="white" stroke="{INK}" stroke-width="1.4"/>',
    "killed": f'<path d="M-5-5 5 5M5-5-5 5" stroke="{INK}" stroke-width="4"/>',
    "failed": f'<path d="M0-10 6 8-9.5-3h19L-6 8z" fill="{ALARM}"/>',
}
ARROWS = {"fork": "none", "kill": "5 2"}
HATCHES = {"/": "M0 6 6 0", "x": "M0 6 6 0M0 0 6 6", ".": "M2 3h2"}


class Drawing:
    """Charts one above another. It shows itself in a notebook."""

    def __init__(self, charts: list[Chart], width: int = WIDTH) -> None:
        self._charts, self._width = charts, width
        self.alt = alt_text([each.account for each in charts])

    def __repr__(self) -> str:
        return describe(self._charts)

    def _repr_html_(self) -> str:
        # As an <img> it shows in an untrusted notebook too, where bare SVG does not.
        return (
            f'<img alt="{escape(self.alt)}" width="{self._width}" '
            f'style="min-width: 680px" src="{picture(self).address}">'
        )

    @property
    def svg(self) -> str:
        names = [name for chart in self._charts for name in chart.names]
        left = 14 + max((_length(name, 14) for name in names), default=0)
        parts, top = [], 6.0
        for chart in self._charts:
            for line in chart.heading:
                top += 20
                # A long heading starts further left, so that it ends in the picture.
                start = max(0, min(left, self._width - _length(line, 14)))
                colour = ALARM if chart.alarm else INK
                parts.append(_text(line, start, top - 10, "start", 14, colour))
            parts += _lanes(chart, left, self._width - 16, top)
            top += chart.height + (50 if chart.axis else 30)
        parts += _legend(self._charts, self._width, top + 12)
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" '
            f'width="{self._width}" viewBox="0 0 {self._width} {top + 30:g}">'
            f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
        )


def _lanes(chart: Chart, left: float, right: float, top: float) -> Iterator[str]:
    (first, last), bottom = chart.limits, top + chart.height

    def x(at: float) -> float:
        part = (min(max(at, first), last) - first) / (last - first)
        return left + (right - left) * float(part)

    def y(lane: float) -> float:
        return top + (lane + 0.7) * chart.lane_height

    for at, label in _ticks(chart):
        if chart.grid:
            yield _line(x(at), top, x(at), bottom, "#EAEAEA")
        yield _line(x(at), bottom, x(at), bottom + 5, GREY)
        yield _text(label, x(at), bottom + 15, "middle", 13)
    yield _line(left, bottom, right, bottom, GREY)
    yield _text(chart.axis, (left + right) / 2, bottom + 36, "middle", 14)
    for lane, name in enumerate(chart.names):
        yield _text(name, left - 6, y(lane), "end", min(14, chart.lane_height - 4))
    yield from _bars(chart, x, y)
    for kind, arrows in chart.arrows.items():
        for lane, to, at in arrows:
            yield _line(x(at), y(lane), x(at), y(to), INK, ARROWS[kind])
            back = -9 if to > lane else 9
            head = f"M{x(at):.1f} {y(to):.1f}l-4 {back}h8z"
            yield _tag("path", class_=kind, d=head, fill=INK)
    for kind, marks in chart.marks.items():
        for lane, at in marks:
            yield _mark(kind, x(at), y(lane - 0.31 * (kind == "call")))
    for lane, at, text in chart.named_calls:
        yield _text(text, x(at), y(lane - 0.53), "middle", 11)


def _bars(
    chart: Chart, x: Callable[[float], float], y: Callable[[float], float]
) -> Iterator[str]:
    for kind in sorted(chart.bars, key=lambda kind: kind == "running"):
        look, spans = chart.bars[kind]
        # One path for each way of painting keeps a long run small.
        paths: dict[Look, list[str]] = {}
        for lane, start, end in spans:
            own, left, right = look, x(start), x(end)
            if kind == "running":
                edge = "white" if chart.is_wide(start, end) else task_colour(lane)
                own = look._replace(fill=task_colour(lane), edge=edge)
                if right - left < 2 and len(spans) < 200:
                    left, right = left - 1, right + 1
            box = _box(left, right, y(lane), look.height * chart.lane_height)
            paths.setdefault(own, []).append(box)
        for own, boxes in paths.items():
            yield _painted("".join(dict.fromkeys(boxes)), own, kind)


def _legend(charts: list[Chart], width: int, y: float) -> Iterator[str]:
    keys: dict[str, str] = {}
    for chart in charts:
        drawn = {
            kind: _painted(_box(-11, 11, 0, max(2, 24 * look.height)), look, "key")
            for kind, (look, _) in chart.bars.items()
        }
        drawn |= {kind: MARKS[kind] for kind in chart.marks}
        drawn |= {
            kind: _line(-11, 0, 11, 0, INK, ARROWS[kind]) for kind in chart.arrows
        }
        keys |= {chart.terms.get(kind, kind): key for kind, key in drawn.items()}
    x = max(0, width - sum(36 + _length(word, 13) for word in keys)) / 2
    for word, key in keys.items():
        yield _tag("g", key, transform=f"translate({x + 12:.1f} {y:.1f})")
        yield _text(word, x + 28, y, "start", 13)
        x += 36 + _length(word, 13)


def _ticks(chart: Chart) -> list[tuple[float, str]]:
    """Places along the axis and their labels: twelve round numbers at most."""
    if chart.ticks is not None:
        return [(at, str(at)) for at in chart.ticks]
    first, last = chart.limits
    least = max((last - first) / 12, chart.whole)
    power = math.floor(math.log10(least))
    gap = next(n * 10.0**power for n in (1, 2, 5, 10) if n * 10.0**power >= least)
    places = max(0, -math.floor(math.log10(gap)))
    numbers = range(math.ceil(first / gap), math.floor(last / gap) + 1)
    return [(n * gap, f"{n * gap:.{places}f}") for n in numbers]


def _length(text: str, size: int) -> float:
    """About how wide a text is. Only the browser could measure it."""
    return size * sum(1 if east_asian_width(c) in "WF" else 0.6 for c in text)


def _box(left: float, right: float, middle: float, height: float) -> str:
    top = middle - height / 2
    return f"M{left:.1f} {top:.1f}H{right:.1f}v{height:.1f}H{left:.1f}z"


def _painted(path: str, look: Look, kind: str) -> str:
    bars = _tag("path", class_=kind, d=path, fill=look.fill, stroke=look.edge)
    if not look.hatch:
        return bars
    name = f"hatch{ord(look.hatch[0])}"
    lines = _tag("path", d=HATCHES[look.hatch[0]], stroke=look.edge)
    size: Any = {"width": 6, "height": 6, "patternUnits": "userSpaceOnUse"}
    pattern = _tag("pattern", lines, id=name, **size)
    return bars + pattern + _tag("path", d=path, fill=f"url(#{name})")


def _mark(kind: str, x: float, y: float) -> str:
    return _tag("g", MARKS[kind], class_=kind, transform=f"translate({x:.1f} {y:.1f})")


def _line(
    x1: float, y1: float, x2: float, y2: float, colour: str, dashes: str = "none"
) -> str:
    path = f"M{x1:.1f} {y1:.1f} {x2:.1f} {y2:.1f}"
    return _tag("path", d=path, stroke=colour, stroke_dasharray=dashes)


def _text(
    text: str, x: float, y: float, anchor: str, size: int, colour: str = INK
) -> str:
    # XML has no way to hold a control character, and one would blank the picture.
    shown = escape("".join(c if c.isprintable() else "\ufffd" for c in text))
    place: Any = {"x": f"{x:.1f}", "y": f"{y:.1f}", "dy": "0.35em"}
    return _tag("text", shown, **place, text_anchor=anchor, font_size=size, fill=colour)


def _tag(name: str, body: str = "", **attributes: object) -> str:
    pairs = (f' {k.rstrip("_").replace("_", "-")}="{v}"' for k, v in attributes.items())
    return f"<{name}{''.join(pairs)}>{body}</{name}>"
