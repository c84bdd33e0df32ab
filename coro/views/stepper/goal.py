"""What a reader who plays the scheduler is asked to bring about."""

from collections.abc import Callable
from inspect import getdoc, isfunction
from typing import Any, Literal, NamedTuple

from coro.observe import Playthrough, Trace, replay, wording
from coro.observe.schedules.runs import Choice, Ending, Program
from coro.observe.schedules.search import Search
from coro.views.prose import Names, code

Status = Literal["playing", "finished", "reached", "missed", "error"]

# The search for an example holds up the cell, so it is short.
SCHEDULES_IN_ORDER = 300
SCHEDULES_AT_RANDOM = 60
STEPS_IN_A_SCHEDULE = 100


class Survey(NamedTuple):
    """What a short search found."""

    example: Trace  # it meets the goal, if any did
    title: str  # words to introduce the example
    others: list[Trace]  # a run for each way of ending


class Goal:
    """`wanted` is "deadlock", a test of the outcome, or None for free play."""

    def __init__(
        self, wanted: str | Callable[[Any], object] | None, asyncio: bool = False
    ) -> None:
        if not (wanted is None or wanted == "deadlock" or callable(wanted)):
            kind = ValueError if isinstance(wanted, str) else TypeError
            raise kind(
                'goal must be "deadlock" or a function that tests the outcome, but got '
                f"{wanted!r}. Did you mean `lambda outcome: outcome == {wanted!r}`?"
            )
        self.wanted, self._asyncio = wanted, asyncio

    def __str__(self) -> str:
        deed = "end the waits" if self._asyncio else "run the tasks"
        if self.wanted is None and self._asyncio:
            return "You are the clock: choose which wait ends next."
        if self.wanted is None:
            return "You are the scheduler: choose the task that runs next."
        if self.wanted == "deadlock":
            return f"Goal: {deed} in an order that ends in a deadlock."
        if isfunction(self.wanted) and (words := getdoc(self.wanted)):
            return f"Goal: {words.splitlines()[0]}"
        return f"Goal: {deed} in an order that ends with the outcome asked for."

    def is_met(self, ending: Ending) -> bool:
        if callable(self.wanted):
            return ending.finished and bool(self.wanted(ending.outcome))
        return self.wanted == "deadlock" and ending.deadlock

    def verdict(self, play: Playthrough) -> tuple[Status, str]:
        """How the reader is doing, and a marked sentence (see `prose`) to say so."""
        if play.choices:
            return "playing", str(self)
        ending, told = play.ending, _tell(play)
        if self.wanted is None:
            return "finished" if ending.finished else "missed", told
        if self.is_met(ending):
            return "reached", f"✓ Goal reached. {told}"
        return "missed", f"{told} That is not the goal: undo, and try another order."

    def survey(self, program: Program) -> Survey:
        """Look for a short schedule that meets the goal."""
        search = Search(
            program, SCHEDULES_IN_ORDER, STEPS_IN_A_SCHEDULE, SCHEDULES_AT_RANDOM
        )
        met: list[list[Choice]] = []
        ways: dict[tuple[bool, ...], list[Choice]] = {}
        for schedule, ending in search:
            if self.is_met(ending):
                met.append(schedule)
            way = ending.stopped, bool(ending.failures), ending.deadlock
            ways.setdefault(way, schedule)
        # An endless run is shown only if there is no other.
        ended = [ways[way] for way in sorted(ways) if not way[0]] or [*ways.values()]
        others = [replay(program, schedule) for schedule in ended]
        if met:
            shortest = min(met, key=len)
            example = replay(program, shortest)
            return Survey(example, "Show a schedule that reaches the goal", others)
        if self.wanted is None:
            title = "Show one schedule"
        elif search.complete:
            title = "No schedule reaches the goal. Show one that does not"
        else:
            title = "A short search did not reach the goal. Show one attempt"
        return Survey(others[0], title, others)


def _tell(play: Playthrough) -> str:
    """Say how a run has ended."""
    if play.ending.finished and play.result is None:
        return "Every task has ended."
    if play.ending.finished:
        return f"The outcome is {code(repr(play.result))}."
    trace = play.trace
    names = Names(trace)
    told = [names.marked(wording.failure(each)) for each in trace.failures[:1]]
    told += ["The tasks are in a deadlock"] * bool(trace.deadlock)
    return " ".join(f"{sentence.rstrip('.')}." for sentence in told)
