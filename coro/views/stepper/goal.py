"""What a reader who plays the scheduler is asked to bring about."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from inspect import getdoc, isfunction
from random import Random
from typing import Any, Literal

from coro.observe import Exploration, Playthrough, Trace, explore, replay
from coro.observe.reprs import shorten
from coro.observe.schedules.choosing import Setup
from coro.views.prose import Names, code

Status = Literal["playing", "finished", "reached", "missed", "error"]

# The search for an example holds up the cell, so it is short.
SCHEDULES_IN_ORDER = 300
SCHEDULES_AT_RANDOM = 20
STEPS_IN_A_SCHEDULE = 100


class Goal:
    """`wanted` is "deadlock", a test of the outcome, or None for free play."""

    def __init__(self, wanted: str | Callable[[Any], object] | None) -> None:
        if not (wanted is None or wanted == "deadlock" or callable(wanted)):
            kind = ValueError if isinstance(wanted, str) else TypeError
            raise kind(
                'goal must be "deadlock" or a function that tests the outcome, but got '
                f"{wanted!r}. Did you mean `lambda outcome: outcome == {wanted!r}`?"
            )
        self.wanted = wanted

    def __str__(self) -> str:
        if self.wanted is None:
            return "You are the scheduler: choose the task that runs next."
        if self.wanted == "deadlock":
            return "Goal: run the tasks in an order that ends in a deadlock."
        if isfunction(self.wanted) and (words := getdoc(self.wanted)):
            return f"Goal: {words.splitlines()[0]}"
        return "Goal: run the tasks in an order that ends with the outcome asked for."

    def is_met(self, play: Playthrough) -> bool:
        if play.choices:
            return False
        if callable(self.wanted):
            return play.trace.outcome == "finished" and bool(self.wanted(play.result))
        return play.trace.outcome == self.wanted

    def verdict(self, play: Playthrough) -> tuple[Status, str]:
        """How the reader is doing, and a marked sentence (see `prose`) to say so."""
        if play.choices:
            return "playing", str(self)
        trace = play.trace
        if trace.outcome == "deadlock":
            ending = "The tasks are in a deadlock."
        elif trace.outcome != "finished":
            ending = Names(trace).marked(shorten(trace.problem, 200)).rstrip(".") + "."
        elif play.result is None:
            ending = "Every task has ended."
        else:
            ending = f"The outcome is {code(repr(play.result))}."
        if self.wanted is None:
            return "finished" if trace.outcome == "finished" else "missed", ending
        if self.is_met(play):
            return "reached", f"✓ Goal reached. {ending}"
        return "missed", f"{ending} That is not the goal: undo, and try another order."

    def example(self, setup: Setup, found: Exploration) -> tuple[Trace, str]:
        """A schedule that meets the goal if one is found, and words to introduce it."""
        if self.wanted == "deadlock":
            schedules = sorted(found.deadlocks, key=len)
        else:
            schedules = [found.example(outcome) for outcome in found.outcomes]
        attempts = [partial(follow, schedule) for schedule in schedules]
        if not found.complete:
            # The first schedules in order all begin alike, and a race often needs an
            # early switch.
            attempts += [partial(shuffle, seed) for seed in range(SCHEDULES_AT_RANDOM)]
        for attempt in attempts if self.wanted else ():
            with closing(Playthrough(setup)) as play:
                attempt(play)
                if self.is_met(play):
                    return play.trace, "Show a schedule that reaches the goal"
        if self.wanted is None:
            title = "Show one schedule"
        elif found.complete:
            title = "No schedule reaches the goal. Show one that does not"
        else:
            title = "A short search did not reach the goal. Show one attempt"
        with closing(Playthrough(setup)) as play:
            shuffle(0, play)
            return play.trace, title


def survey(setup: Setup) -> Exploration:
    return explore(setup, SCHEDULES_IN_ORDER, STEPS_IN_A_SCHEDULE)


def endings(setup: Setup, found: Exploration) -> list[Trace]:
    """A run for each way of ending that was found."""
    finished = [found.example(outcome) for outcome in found.outcomes]
    kinds = finished, found.deadlocks, found.failures
    return [replay(setup, schedules[0]) for schedules in kinds if schedules]


def follow(schedule: list[int], play: Playthrough) -> None:
    for task in schedule:
        play.choose(task)


def shuffle(seed: int, play: Playthrough) -> None:
    """Play in rounds, in each of which the tasks take their turns in a random order."""
    random = Random(seed)
    while play.choices and len(play.schedule) < STEPS_IN_A_SCHEDULE:
        for task in random.sample(play.choices, len(play.choices)):
            if task in play.choices:
                play.choose(task)
