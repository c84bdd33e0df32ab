"""What a reader who plays the scheduler is asked to bring about."""

from collections.abc import Callable
from inspect import getdoc, isfunction
from typing import Any, Literal, NamedTuple

from coro.observe import Playthrough, Trace, replay, wording
from coro.observe.messages import say, together
from coro.observe.schedules.runs import Choice, Ending, Program
from coro.observe.schedules.search import Search
from coro.views.prose import Names, code, plain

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
        return plain(self._marked())

    def _marked(self) -> str:
        if isfunction(self.wanted) and (words := getdoc(self.wanted)):
            return say("Goal: {goal}", goal=wording.verbatim(words.splitlines()[0]))
        match self.wanted, self._asyncio:
            case None, True:
                return say("You are the clock: choose which wait ends next.")
            case None, False:
                return say("You are the scheduler: choose the task that runs next.")
            case "deadlock", True:
                return say("Goal: end the waits in an order that ends in a deadlock.")
            case "deadlock", False:
                return say("Goal: run the tasks in an order that ends in a deadlock.")
            case _, True:
                return say(
                    "Goal: end the waits in an order that ends with the outcome asked "
                    "for."
                )
        return say(
            "Goal: run the tasks in an order that ends with the outcome asked for."
        )

    def is_met(self, ending: Ending) -> bool:
        if callable(self.wanted):
            return ending.finished and bool(self.wanted(ending.outcome))
        return self.wanted == "deadlock" and ending.deadlock

    def verdict(self, play: Playthrough) -> tuple[Status, str]:
        """How the reader is doing, and a marked sentence (see `prose`) to say so."""
        if play.choices:
            return "playing", self._marked()
        ending, told = play.ending, _tell(play)
        if self.wanted is None:
            return "finished" if ending.finished else "missed", told
        if self.is_met(ending):
            return "reached", together(say("✓ Goal reached."), told)
        advice = say("That is not the goal: undo, and try another order.")
        return "missed", together(told, advice)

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
            return Survey(example, say("Show a schedule that reaches the goal"), others)
        if self.wanted is None:
            title = say("Show one schedule")
        elif search.complete:
            title = say("No schedule reaches the goal. Show one that does not")
        else:
            title = say("A short search did not reach the goal. Show one attempt")
        return Survey(others[0], title, others)


def _tell(play: Playthrough) -> str:
    """Say how a run has ended."""
    if play.ending.finished and play.result is None:
        return say("Every task has ended.")
    if play.ending.finished:
        return say("The outcome is {outcome}.", outcome=code(repr(play.result)))
    trace, told = play.trace, []
    for failed in trace.failures[:1]:
        words = wording.failure(failed._replace(error=failed.error.rstrip(".")))
        told.append(say("{sentence}.", sentence=Names(trace).marked(words)))
    if trace.deadlock:
        told.append(say("The tasks are in a deadlock."))
    return together(*told)
