"""Repeating a piece of work without drifting."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import coro
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.slips import slip

CODE = """
def metronome(period, times, work, clock):
    start = clock.now
    for beat in range(times):
        yield coro.sleep(max(0, start + beat * period - clock.now))
        yield from work()
"""


class Beats(NamedTuple):
    period: float
    lengths: tuple[float, ...]  # of each piece of work
    start: float = 0


class TaskClock:
    """The scheduler's clock as a task may use it: to tell the time, and no more."""

    def __init__(self, clock: coro.TickClock, log: Log) -> None:
        self._clock, self._log = clock, log

    @property
    def now(self) -> float:
        return self._clock.now

    def wait_until(self, moment: float) -> None:
        self._log.require(False, "`clock.wait_until` in a task stalls every task.")


def probe(answer: Any, case: Beats, log: Log) -> None:
    clock = coro.TickClock(tick=0)
    clock.wait_until(case.start)
    lengths = enumerate(case.lengths, start=1)

    def work() -> Iterator[object]:
        beat, length = next(lengths, (len(case.lengths) + 1, 0))
        log.value(f"the start of beat {beat}", clock.now)
        yield coro.sleep(length)

    scheduler = coro.Scheduler(clock=clock)
    scheduler.spawn(answer(case.period, len(case.lengths), work, TaskClock(clock, log)))
    scheduler.run()
    log.value("the time at which it returns", clock.now)


def overdue(miss: Miss) -> bool:
    """Whether the answer broke off just before a beat that was due already."""
    period, lengths, start = miss.case
    if miss.kind != "raised" or miss.index >= len(lengths):
        return False
    return bool(miss.expected > start + miss.index * period)


def diagnose(miss: Miss) -> str | None:
    if miss.kind == "rule":
        return "Only the scheduler may wait that way. A task yields `coro.sleep`."
    if advice := slip(miss):
        return advice
    period, lengths, start = miss.case
    if isinstance(miss.error, ValueError) and overdue(miss):
        return "The beat was overdue, so the time left was negative. Do not sleep then."
    if miss.kind != "differs":
        return None
    if miss.index == len(lengths):
        return "Return when the last piece of work ends: there is no beat to wait for."
    if len(miss.actual_all) == 1:
        return "No work ran. `work()` only makes a generator: use `yield from work()`."
    if miss.index == 0:
        return "The first beat is due at once."
    if start and miss.actual < miss.expected:
        return "Count from the time at which `metronome` started, which need not be 0."
    if any(length > period for length in lengths[: miss.index]):
        return (
            "One late beat has moved those after it. Work out each deadline from the "
            "start, not from the beat before."
        )
    if miss.actual > miss.expected:
        return (
            "The beats drift: the work takes time too, so a whole `period` of sleep is "
            "too much. Sleep only for what is left until the next beat."
        )
    return None


METRONOME = Exercise(
    "metronome",
    code=CODE,
    given={"coro": coro},
    cases={
        "2 beats, 5 s apart, of work that takes no time": Beats(5, (0, 0)),
        "3 beats, 5 s apart, of work that takes 1 s": Beats(5, (1, 1, 1)),
        "no beats": Beats(5, ()),
        "3 beats, 4 s apart, from 10 s on, of work that takes 1, 3 and 2 s": Beats(
            4, (1, 3, 2), start=10
        ),
        "4 beats, 5 s apart, of work that takes 7, 1, 1 and 1 s": Beats(
            5, (7, 1, 1, 1)
        ),
        "5 beats, 2 s apart, of work that takes 0.5, 5, 0.5, 0.25 and 1 s": Beats(
            2, (0.5, 5, 0.5, 0.25, 1)
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Think in deadlines, not in pauses. When is beat number `n` due?",
        "Note `clock.now` once, at the start. Counting from 0, beat `n` is due "
        "`n * period` after that.",
        "Before each beat, sleep for its deadline minus `clock.now`, unless that is "
        "negative.",
    ],
    why="""
    A sleep says how long, but a rhythm says when. Each deadline comes from the start
    and the beat's number alone, so nothing that went wrong earlier can move it: slow
    work shortens the next sleep, and after a late beat the rhythm comes back by itself.
    The same holds on a real clock, where every sleep runs a little over.
    """,
)
