"""Looking for a schedule that breaks an answer."""

from collections.abc import Hashable
from inspect import iscoroutinefunction
from itertools import groupby, islice, pairwise
from typing import Any

from coro.aio.schedules.driver import GO_ON
from coro.aio.schedules.program import AsyncProgram, AsyncRun, Main
from coro.course.checker.guard.limits import Guard, Stopped
from coro.course.checker.miss import Broken, Reach
from coro.course.checker.quoting import code, quote, why_stopped
from coro.observe import replay, wording
from coro.observe.messages import say, together
from coro.observe.schedules.outcomes import countable
from coro.observe.schedules.runs import Choice, Ending
from coro.observe.schedules.search import Search
from coro.observe.schedules.setups import Setup, SetupProgram, SetupRun

IN_ORDER = 10_000
AT_RANDOM = 500
NEIGHBOURS = 20
MOST_TURNS_TOLD = 20


class _Checked(SetupProgram):
    """Gives each run the guard's whole limits, since more yields make more runs."""

    refuses_asyncio = False  # a verdict shows the task's own error

    def __init__(self, setup: Setup, guard: Guard) -> None:
        super().__init__(setup)
        self._guard = guard

    def start(self, *, recorded: bool = False) -> SetupRun:
        self._guard.renew()
        self.latest = super().start(recorded=recorded)
        return self.latest


class _CheckedOnAsyncio(AsyncProgram):
    """The same for an `async def` function."""

    def __init__(self, main: Main, guard: Guard) -> None:
        super().__init__(main, "every_schedule")
        self._guard = guard

    def start(self, *, recorded: bool = False) -> AsyncRun:
        # The last run took the guard's stop for a `sys.exit` of the program's own.
        if self._guard.exceeded:
            raise Stopped
        self._guard.renew()
        self.latest = super().start(recorded=recorded)
        return self.latest


def search(
    what: str, setup: Any, expect: Hashable, max_steps: int, guard: Guard
) -> Broken | Reach:
    """How some schedule breaks the program; or else how far the search went."""
    on_asyncio = iscoroutinefunction(setup)
    program = _CheckedOnAsyncio(setup, guard) if on_asyncio else _Checked(setup, guard)
    schedules = Search(program, IN_ORDER, max_steps, AT_RANDOM)
    # Made now, since a guard that has run out would stop the making of it.
    endless = Broken("endless", "", what)
    tries = iter(schedules)
    try:
        for schedule, ending in tries:
            if ending.stopped and not ending.failures:
                # The first to be found leaves its loop just before the limit.
                others = (s for s, end in islice(tries, NEIGHBOURS) if end.stopped)
                schedule = min([schedule, *others], key=_switches)
            if not ending.finished or countable(ending.outcome) != expect:
                return _explain(what, expect, program, schedule, ending)
    except Stopped:
        if not (guard.exceeded and schedules.schedule):
            raise
        order = _in_words(schedules.schedule, program.latest.names)
        start = say("The steps went {order}.", order=order)
        return endless._replace(message=together(start, why_stopped(guard)))
    finally:
        tries.close()  # A search changes the standard library until it ends.

    if schedules.cut_short:
        return Reach(
            False,
            say(
                "Your answer has too many schedules to try them all: the first "
                "{first:,} were tried, and {more} at random. Fewer yields would make "
                "fewer.",
                first=schedules.tried,
                more=AT_RANDOM,
            ),
        )
    note = say(
        "Every schedule was tried ({n:,} in the last search).", n=schedules.tried
    )
    if not schedules.complete:
        gap = say(
            "The tasks also depend on something that no schedule chooses, such as "
            "the clock."
        )
        return Reach(False, together(note, gap))
    return Reach(True, note)


def _switches(schedule: list[Choice]) -> int:
    return sum(this != following for this, following in pairwise(schedule))


def _explain(
    what: str,
    expect: Hashable,
    program: _Checked | _CheckedOnAsyncio,
    schedule: list[Choice],
    ending: Ending,
) -> Broken:
    """Say what goes wrong in a faulty schedule."""
    trace = replay(program, schedule)
    names = program.latest.names
    order = _in_words(schedule, names)
    for task, error in ending.failures.items():
        culprit = code(names[task]) if task in names else say("a callback")
        message = say(
            "When the steps go {order}, {task} fails.", order=order, task=culprit
        )
        return Broken("raised", message, what, error=error, trace=trace)
    if ending.deadlock:
        waits = say("; ").join(map(wording.as_text, wording.deadlock(trace.deadlock)))
        message = say(
            "When the steps go {order}, no task can ever run again.", order=order
        )
        return Broken("deadlock", together(message, waits), what, trace=trace)
    if ending.stopped:
        message = say(
            "When the steps go {order}, the tasks are still running after {n} steps. "
            "Does a loop have no end, or wait for a task that may get no turn?",
            order=order,
            n=len(schedule),
        )
        return Broken("endless", message, what, trace=trace)
    actual = ending.outcome
    message = say(
        "When the steps go {order}, {what} should be {right}, but is {wrong}.",
        order=order,
        what=what,
        right=quote(expect),
        wrong=quote(actual),
    )
    return Broken("differs", message, what, expect, actual, trace=trace)


def _in_words(schedule: list[Any], names: dict[int, str]) -> str:
    given = list(names.values())

    def turn(choice: Any) -> str:
        kind, id, *_ = ("hold", choice) if isinstance(choice, int) else choice
        if kind == "timer":
            return say("a timer rings")
        if kind == "order":
            return say("asyncio goes through a set in another order")
        label = code(names[id]) + f" #{id}" * (given.count(names[id]) > 1)
        if kind == "timeout":
            return say("the deadline of {task} passes", task=label)
        if kind == "cancel":
            return say("{task} is cancelled", task=label)
        return say("{task} wakes", task=label) if kind == "wake" else label

    schedule = [choice for choice in schedule if choice != GO_ON]
    turns = [(choice, len(list(same))) for choice, same in groupby(schedule)]
    told = [
        say("{turn} ×{n}", turn=turn(choice), n=steps) if steps > 1 else turn(choice)
        for choice, steps in turns
    ]
    if len(told) > MOST_TURNS_TOLD:
        told[MOST_TURNS_TOLD:] = ["…"]
    return say(" → ").join(told)
