"""All that a timeline shows and says, for `figure.py` or `svg.py` to paint."""

import textwrap
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from coro.observe import wording
from coro.observe.messages import say
from coro.views.timeline.layout import Layout, Window
from coro.views.timeline.spoken import LONGEST_NAME, Account, account_of, one_line

MOST_LANES = 100
MOST_MARKS = 300  # more calls or arrows than this would hide the lanes
INK, GREY, ALARM = "#222222", "#777777", "#B3261E"

# In pixels. By this width `etc/jupyterlab/coro.json` knows a timeline, which it lets
# scroll in a narrow window, since its labels would shrink past reading.
WIDTH = 900


class Look(NamedTuple):
    """How bars of one kind are painted. Shape tells them apart, as well as colour."""

    height: float  # as a part of a lane
    fill: str
    edge: str = "none"
    hatch: str = ""  # as matplotlib writes it


class Bars(NamedTuple):
    look: Look
    spans: list[tuple[int, float, float]]  # a lane, a start and an end


class Chart(NamedTuple):
    """Lanes count from 0. A kind of bar, mark or arrow is here only if it is drawn."""

    summary: str
    account: Account
    heading: list[str]
    names: list[str]
    bars: dict[str, Bars]
    limits: tuple[float, float]
    axis: str
    whole: bool  # whether ticks are whole numbers
    ticks: range | None = None  # unless any round numbers will do
    grid: bool = True
    alarm: bool = False
    marks: dict[str, list[tuple[int, float]]] = {}
    calls: list[tuple[int, float, str]] = []
    arrows: dict[str, list[tuple[int, int, float]]] = {}
    terms: dict[str, str] = {}  # what the legend calls a kind

    @property
    def lane_height(self) -> int:
        """In pixels. Above a task's steps is room for its calls, and their names."""
        if len(self.names) <= 8 and "running" in self.bars:
            return 46 if self.calls else 39
        return 27 if len(self.names) <= 20 else 15

    @property
    def height(self) -> float:
        return self.lane_height * (max(1, len(self.names)) + 0.2)

    @property
    def crowding(self) -> float:
        """How much of a step the longest name of a call takes, in the smallest type."""
        longest = max((len(name) for _, _, name in self.calls), default=0)
        return longest * (self.limits[1] - self.limits[0]) / 135

    @property
    def named_calls(self) -> list[tuple[int, float, str]]:
        return self.calls if self.crowding < 1 else []

    def is_wide(self, start: float, end: float) -> bool:
        """Whether a step has room for a white edge, to part it from the next."""
        return end - start > (self.limits[1] - self.limits[0]) / 124


STATES = {
    "running": Look(0.5, "#555555"),  # in the legend; each lane has its own colour
    "ready": Look(0.14, "#C4C4C4"),
    "paused": Look(0.04, "#AAAAAA"),
    "blocked": Look(0.3, "white", GREY, "////"),
}


def chart_of(layout: Layout, window: Window | None = None, title: str = "") -> Chart:
    """The part of a layout that is in view, with its words."""
    tasks, by_steps = layout.tasks[:MOST_LANES], layout.x == "steps"
    lanes = {task: lane for lane, (task, _) in enumerate(tasks)}
    left, right = window or (layout.start, layout.end)
    if window and by_steps:
        left, right = left - 0.5, right + 0.5
    width = right - left or 1
    limits = left - width * 0.012, left + width * 1.02

    spans = {
        state: [
            (lanes[task], start, end)
            for task, start, end in layout.spans.get(state, ())
            if task in lanes and end >= left and start <= right
        ]
        for state in STATES
    }
    marks = {
        kind: [
            (lanes[task], at, text)
            for task, at, text in layout.marks.get(kind, ())
            if task in lanes and left <= at <= right
        ]
        for kind in ("call", "done", "killed", "failed")
    }
    arrows = {
        kind: [
            (lanes[task], lanes[target], at)
            for task, target, at in layout.arrows.get(kind, ())
            if task in lanes and target in lanes
            if task != target and left <= at <= right
        ]
        for kind in ("fork", "kill")
    }

    notes: list[str] = []
    if len(layout.tasks) > MOST_LANES:
        notes.append(
            say("the first {n} of {all:,} tasks", n=MOST_LANES, all=len(layout.tasks))
        )
    if len(marks["call"]) > MOST_MARKS or len(spans["running"]) > 1000:
        marks["call"] = []
        notes.append(say("for detail, pass window=(first, last)"))
    if any(len(each) > MOST_MARKS for each in arrows.values()):
        arrows = {}
        notes.append(say("too many arrows to draw"))
    unit = say("time (seconds)") if layout.clock == "real" else say("time (simulated)")
    axis = say("step") if by_steps else unit
    for note in notes:
        axis = say("{axis} ({note})", axis=axis, note=note)
    first = int(limits[0]) + 1
    each_step = range(first, min(first + int(width), layout.steps + 1))
    size = layout.steps, len(layout.tasks)
    summary = wording.summary(layout.outcome, layout.problem, *size)
    return Chart(
        summary=f"{title} {summary}".lstrip(),
        account=account_of(layout, window, title),
        heading=_heading(layout, title),
        names=[f"{one_line(name, LONGEST_NAME)} ({task})" for task, name in tasks],
        bars={kind: Bars(STATES[kind], each) for kind, each in spans.items() if each},
        limits=limits,
        axis=axis,
        whole=by_steps or (layout.clock == "simulated" and width >= 4),
        ticks=each_step if by_steps and width <= 30 else None,
        grid=not by_steps,
        alarm=layout.outcome in ("failed", "deadlock"),
        marks={kind: [m[:2] for m in each] for kind, each in marks.items() if each},
        calls=marks["call"] if by_steps and len(lanes) <= 8 else [],
        arrows={kind: each for kind, each in arrows.items() if each},
        terms=_terms(layout.asyncio),
    )


def on_one_scale(charts: list[Chart]) -> list[Chart]:
    """Charts to stand one above another. An axis that they share is named once."""
    widest = max(charts, key=lambda each: each.limits[1])
    limits = min(each.limits[0] for each in charts), widest.limits[1]
    shared = len({each.axis for each in charts}) == 1
    return [
        each._replace(
            limits=limits,
            ticks=widest.ticks,
            whole=widest.whole,
            axis="" if shared and number < len(charts) else each.axis,
        )
        for number, each in enumerate(charts, start=1)
    ]


def describe(charts: list[Chart]) -> str:
    return f"<Timeline {'; '.join(each.summary for each in charts)}>"


def _terms(asyncio: bool) -> dict[str, str]:
    return {
        "running": say("running"),
        "ready": say("ready"),
        "paused": say("paused"),
        "blocked": say("blocked"),
        "call": say("system call"),
        "done": say("done"),
        "failed": say("failed"),
        "killed": say("cancelled") if asyncio else say("killed"),
        "fork": say("create") if asyncio else say("fork"),
        "kill": say("cancel") if asyncio else say("kill"),
    }


def _heading(layout: Layout, title: str) -> list[str]:
    """The lines above a timeline: its title, and what went wrong if anything did."""
    lines = _wrapped(title)
    for line in layout.headline.split("\n"):
        lines += _wrapped(line, max_lines=2, placeholder=" …")
    return lines if len(lines) <= 7 else [*lines[:6], "…"]


def _wrapped(text: str, **options: Any) -> list[str]:
    """In lines of about 80 columns, of which a Chinese character takes two."""
    wide = sum(east_asian_width(letter) in "WF" for letter in text)
    return textwrap.wrap(
        text, 80 * len(text) // (len(text) + wide or 1) or 1, **options
    )
