"""A timeline in words, for a reader who cannot see it: who ran when, and who waited."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coro.observe.values.reprs import shorten
from coro.views.timeline.layout import Layout, Window

MOST_CHARACTERS = 1_500  # over a minute of speech
MOST_LANES = 12
MOST_PERIODS = 6  # in one sentence

# A sentence about a state has two forms: for one step or moment, and for more. A wait
# that takes no time is not told.
_STATES = {
    "steps": {
        "running": ("{task} runs in step {at}.", "{task} runs in steps {at}."),
        "ready": (
            "{task} waits for a turn in step {at}.",
            "{task} waits for a turn in steps {at}.",
        ),
        "blocked": (
            "{task} is blocked in step {at}.",
            "{task} is blocked in steps {at}.",
        ),
        "paused": ("{task} is paused in step {at}.", "{task} is paused in steps {at}."),
    },
    "time": {
        "running": ("{task} runs at time {at}.", "{task} runs at times {at}."),
        "ready": ("", "{task} waits for a turn from time {at}."),
        "blocked": ("", "{task} is blocked from time {at}."),
        "paused": ("", "{task} is paused from time {at}."),
    },
}
_SENTENCES = {
    "steps": {
        "whole": "This timeline ends at step {last}.",
        "part": "This timeline shows a part of the run: steps {first} to {last}.",
        "more": "That happens again, for the last time in step {at}.",
        "done": "After step {at}, {task} is done.",
        "failed": "After step {at}, {task} has failed.",
        "killed": "After step {at}, {task} has been killed.",
        "cancelled": "After step {at}, {task} has been cancelled.",
    },
    "time": {
        "whole": "This timeline goes from time {first} to {last}.",
        "part": "This timeline shows a part of the run: times {first} to {last}.",
        "more": "That happens again, up to time {at}.",
        "done": "At time {at}, {task} is done.",
        "failed": "At time {at}, {task} fails.",
        "killed": "At time {at}, {task} is killed.",
        "cancelled": "At time {at}, {task} is cancelled.",
    },
}


class Account(NamedTuple):
    """What is said of one chart. It may have more lanes than have words here."""

    opening: str
    lanes: list[str]
    size: int


def alt_text(accounts: list[Account]) -> str:
    """The words for a picture. Each chart has its share, and counts what it omits."""
    told = accounts[:3] if len(accounts) > 4 else accounts
    said = []
    for opening, lanes, size in told:
        said.append(opening)
        room = MOST_CHARACTERS // len(told) - len(opening)
        for lane in lanes:
            if (room := room - len(lane) - 1) < 0:
                break
            said.append(lane)
            size -= 1
        if size == 1:
            said.append("One lane is not described.")
        elif size:
            said.append(f"{size:,} lanes are not described.")
    if rest := len(accounts) - len(told):
        said.append(f"{rest:,} more timelines are not described.")
    return " ".join(said)


def account_of(layout: Layout, window: Window | None, title: str) -> Account:
    """The words for the part of a layout that is in view."""
    view = _View(layout, window)
    whole = _SENTENCES[layout.x]["part" if window else "whole"]
    opening = [whole.format(first=_number(view.first), last=_number(view.last))]
    if title:
        opening.insert(0, f"{_line(title, 80)}.")
    if layout.outcome != "finished":
        problem = f"{layout.outcome.capitalize()}: {layout.problem}".replace("`", "")
        opening.append(f"{_line(problem, 200)}.")
    uses = Counter(name for _, name in layout.tasks)
    lanes = []
    for task, name in layout.tasks[:MOST_LANES]:
        label = _line(name, 28) + f" #{task}" * (uses[name] > 1)
        lanes.append(
            " ".join(view.tell(task, label)) or f"The lane of {label} is empty."
        )
    return Account(" ".join(opening), lanes, len(layout.tasks))


class _View:
    """A layout's places as a reader names them: steps by number, and rounded times."""

    def __init__(self, layout: Layout, window: Window | None) -> None:
        self._layout, self._by_steps = layout, layout.x == "steps"
        # A deadlock's waits are drawn on past the last thing that really happened.
        self._end = max(
            [layout.start]
            + [end for _, _, end in layout.spans.get("running", ())]
            + [start for spans in layout.spans.values() for _, start, _ in spans]
            + [at for marks in layout.marks.values() for _, at, _ in marks]
        )
        first, last = window or (layout.start, self._end)
        # A real clock's last digits are noise, which the picture does not show either.
        digits = 2 if layout.clock == "real" else 5
        self._digits = digits - math.floor(math.log10(last - first or 1))
        if self._by_steps:
            self.first: float = max(1, math.ceil(first))
            self.last: float = math.floor(min(last, self._end))
        else:
            self.first, self.last = self._place(first), self._place(last)

    def tell(self, task: int, label: str) -> Iterator[str]:
        layout, sentences = self._layout, _SENTENCES[self._layout.x]
        stuck = False
        for state, (one, many) in _STATES[layout.x].items():
            spans = [
                span[1:] for span in layout.spans.get(state, ()) if span[0] == task
            ]
            stuck |= state == "blocked" and any(end > self._end for _, end in spans)
            if not (periods := self._periods(spans, state == "running")):
                continue
            at = ", ".join(
                _number(start)
                if start == end
                else f"{_number(start)} to {_number(end)}"
                for start, end in periods[:MOST_PERIODS]
            )
            is_one = periods[0][0] == periods[-1][1]
            yield (one if is_one else many).format(task=label, at=at)
            if len(periods) > MOST_PERIODS:
                yield sentences["more"].format(at=_number(periods[-1][1]))
        if stuck and self.last >= self._place(self._end):
            yield f"At the end of the run, {label} is still blocked."
        for ending in "done", "failed", "killed":
            word = "cancelled" if ending == "killed" and layout.asyncio else ending
            for ended, place, _ in layout.marks.get(ending, ()):
                if ended == task and self.first <= self._place(place) <= self.last:
                    at = _number(self._place(place))
                    yield sentences[word].format(task=label, at=at)

    def _place(self, at: float) -> float:
        """A time, or the step that has just ended."""
        return math.floor(at) if self._by_steps else round(float(at), self._digits)

    def _periods(self, spans: Iterable[Window], instants: bool) -> list[Window]:
        """The spans that are in view. Those that touch are joined."""
        step = int(self._by_steps)
        periods: list[Window] = []
        for start, end in spans:
            start = max(self._place(start) + step, self.first)
            end = min(self._place(min(end, self._end)), self.last)
            if start > end or (start == end and not (step or instants)):
                continue
            if periods and start <= periods[-1][1] + step:
                start = periods.pop()[0]
            periods.append((start, end))
        return periods


def _line(text: str, limit: int) -> str:
    return shorten(" ".join(text.split()), limit)


def _number(value: float) -> str:
    return f"{value:.15g}"
