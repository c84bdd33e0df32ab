"""A timeline in words, for a reader who cannot see it: who ran when, and who waited."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coro.observe.messages import counted, say, series, together
from coro.observe.values.reprs import shorten
from coro.views.timeline.layout import Layout, Window

MOST_CHARACTERS = 1_500  # over a minute of speech
MOST_LANES = 12
LONGEST_NAME = 28
MOST_PERIODS = 6  # in one sentence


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
        if size:
            said.append(
                counted(
                    "One lane is not described.", "{n:,} lanes are not described.", size
                )
            )
    if rest := len(accounts) - len(told):
        said.append(say("{n:,} more timelines are not described.", n=rest))
    return together(*said)


def account_of(layout: Layout, window: Window | None, title: str) -> Account:
    """The words for the part of a layout that is in view."""
    view = _View(layout, window)
    opening = [view.extent(is_part=bool(window))]
    if title:
        opening.insert(0, say("{sentence}.", sentence=one_line(title, 80)))
    if problem := layout.headline:
        opening.append(say("{sentence}.", sentence=one_line(problem, 200)))
    uses = Counter(name for _, name in layout.tasks)
    lanes = []
    for task, name in layout.tasks[:MOST_LANES]:
        label = one_line(name, LONGEST_NAME) + f" #{task}" * (uses[name] > 1)
        told = together(*view.tell(task, label))
        lanes.append(told or say("The lane of {task} is empty.", task=label))
    return Account(together(*opening), lanes, len(layout.tasks))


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

    def extent(self, is_part: bool) -> str:
        ends = {"first": _number(self.first), "last": _number(self.last)}
        if self._by_steps and is_part:
            return say(
                "This timeline shows a part of the run: steps {first} to {last}.",
                **ends,
            )
        if is_part:
            return say(
                "This timeline shows a part of the run: times {first} to {last}.",
                **ends,
            )
        if self._by_steps:
            return say("This timeline ends at step {last}.", **ends)
        return say("This timeline goes from time {first} to {last}.", **ends)

    def tell(self, task: int, label: str) -> Iterator[str]:
        layout, words = self._layout, _by_steps if self._by_steps else _by_time
        stuck = False
        for state in "running", "ready", "blocked", "paused":
            spans = [
                span[1:] for span in layout.spans.get(state, ()) if span[0] == task
            ]
            stuck |= state == "blocked" and any(end > self._end for _, end in spans)
            if not (periods := self._periods(spans, state == "running")):
                continue
            at = series(_period(*each) for each in periods[:MOST_PERIODS])
            n = 1 if periods[0][0] == periods[-1][1] else 2
            yield words(n, task=label, at=at)[state]
            if len(periods) > MOST_PERIODS:
                yield words(1, task=label, at=_number(periods[-1][1]))["more"]
        if stuck and self.last >= self._place(self._end):
            yield say("At the end of the run, {task} is still blocked.", task=label)
        for ending in "done", "failed", "killed":
            kind = "cancelled" if ending == "killed" and layout.asyncio else ending
            for ended, place, _ in layout.marks.get(ending, ()):
                if ended == task and self.first <= self._place(place) <= self.last:
                    yield words(1, task=label, at=_number(self._place(place)))[kind]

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


def _by_steps(n: int, **holes: str) -> dict[str, str]:
    """What can be said of a `task` in the steps `at`. `n` is 1 if they are one."""
    return {
        "running": counted(
            "{task} runs in step {at}.", "{task} runs in steps {at}.", n, **holes
        ),
        "ready": counted(
            "{task} waits for a turn in step {at}.",
            "{task} waits for a turn in steps {at}.",
            n,
            **holes,
        ),
        "blocked": counted(
            "{task} is blocked in step {at}.",
            "{task} is blocked in steps {at}.",
            n,
            **holes,
        ),
        "paused": counted(
            "{task} is paused in step {at}.",
            "{task} is paused in steps {at}.",
            n,
            **holes,
        ),
        "more": say("That happens again, for the last time in step {at}.", **holes),
        "done": say("After step {at}, {task} is done.", **holes),
        "failed": say("After step {at}, {task} has failed.", **holes),
        "killed": say("After step {at}, {task} has been killed.", **holes),
        "cancelled": say("After step {at}, {task} has been cancelled.", **holes),
    }


def _by_time(n: int, **holes: str) -> dict[str, str]:
    """The same for the times `at`. A wait that takes no time is never told."""
    return {
        "running": counted(
            "{task} runs at time {at}.", "{task} runs at times {at}.", n, **holes
        ),
        "ready": say("{task} waits for a turn from time {at}.", **holes),
        "blocked": say("{task} is blocked from time {at}.", **holes),
        "paused": say("{task} is paused from time {at}.", **holes),
        "more": say("That happens again, up to time {at}.", **holes),
        "done": say("At time {at}, {task} is done.", **holes),
        "failed": say("At time {at}, {task} fails.", **holes),
        "killed": say("At time {at}, {task} is killed.", **holes),
        "cancelled": say("At time {at}, {task} is cancelled.", **holes),
    }


def _period(first: float, last: float) -> str:
    if first == last:
        return _number(first)
    return say("{first} to {last}", first=_number(first), last=_number(last))


def one_line(text: str, limit: int) -> str:
    return shorten(" ".join(text.split()), limit)


def _number(value: float) -> str:
    return f"{value:.15g}"
