"""Repeating a piece of work without drifting."""

from typing import Any, NamedTuple

import coro
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.slips import slip
from coro.requests import Steps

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
    asks: bool = False


class TaskClock:
    """The scheduler's clock as a task may use it: to tell the time, and no more."""

    def __init__(self, clock: coro.TickClock, log: Log) -> None:
        self._clock, self._log = clock, log

    @property
    def now(self) -> float:
        return self._clock.now

    def wait_until(self, moment: float) -> None:
        self._log.require(
            False,
            say(
                "`clock.wait_until` in a task stops every task. Only the scheduler "
                "may wait that way. A task yields `coro.sleep`."
            ),
        )


def probe(answer: Any, case: Beats, log: Log) -> None:
    clock = coro.TickClock(tick=0)
    clock.wait_until(case.start)
    lengths = enumerate(case.lengths, start=1)

    def work() -> Steps:
        beat, length = next(lengths, (len(case.lengths) + 1, 0))
        log.value(say("the start of beat {n}", n=beat), clock.now, tag="beat")
        yield coro.sleep(length)
        if case.asks:
            lost = say(
                "The work made a system call and got no answer. Use `yield from`."
            )
            log.require((yield coro.getpid()) is not None, lost)

    scheduler = coro.Scheduler(clock=clock)
    scheduler.spawn(answer(case.period, len(case.lengths), work, TaskClock(clock, log)))
    scheduler.run()
    log.value(say("the time at which it returns"), clock.now)


def diagnose_sleep(miss: Miss) -> str | None:
    """Ask about a beat that starts at the wrong time."""
    period, lengths, start, _ = miss.case
    if miss.index == 0:
        return say(
            "The first beat is due at once, but your code slept first. How long is "
            "the sleep in the first round? Do you count the beats from 0?"
        )
    if start and miss.actual < miss.expected:
        return say(
            "This clock does not start at 0. Do you count from the time at which "
            "`metronome` started?"
        )
    if miss.actual < miss.expected or not any(lengths):
        return None
    if any(length > period for length in lengths[: miss.index]):
        return say(
            "Some work took longer than `period`. Do you let it end, start a late "
            "beat at once, and still count each deadline from the start?"
        )
    return say(
        "The work takes time too. Does the deadline move on by just `period` for each "
        "beat, and do you then sleep only for that deadline minus `clock.now`?"
    )


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss) or clues.not_delegated(miss, "work"):
        return advice
    if miss.kind == "raised" and isinstance(miss.error, ValueError):
        return say(
            "Your time to sleep was negative. Is it the deadline minus `clock.now`, "
            "in that order, and do you skip the sleep if the beat is late?"
        )
    if miss.kind == "endless" and not miss.source.mentions("sleep"):
        return say(
            "Does each round of that loop sleep? A bare `yield` lets no time pass on "
            "this clock."
        )
    if miss.kind != "differs":
        return None
    times, beats = len(miss.case.lengths), miss.actual_tags.count("beat")
    if beats < times and not miss.error:
        return say(
            "The number of beats should be {times}, but it was {beats}. Does the work "
            "run in every round, and when does your loop end?",
            times=times,
            beats=beats,
        )
    if beats != times:
        return None
    if miss.index == times:
        return say("Your code sleeps at the end, when there is no beat to wait for.")
    return diagnose_sleep(miss)


METRONOME = Exercise(
    "metronome",
    code=CODE,
    given={"coro": coro},
    cases={
        "2 beats, 5 s apart, of work that takes no time": Beats(5, (0, 0)),
        "3 beats, 5 s apart, of work that takes 1 s": Beats(5, (1, 1, 1)),
        "no beats": Beats(5, ()),
        "3 beats, 4 s apart, from 10.5 s on, of work that takes 1, 3 and 2 s": Beats(
            4, (1, 3, 2), start=10.5
        ),
        "4 beats, 5 s apart, of work that takes 7, 1, 1 and 1 s": Beats(
            5, (7, 1, 1, 1)
        ),
        "3 beats, 1.5 s apart, of work that takes 1 s": Beats(1.5, (1, 1, 1)),
        "5 beats, 2 s apart, of work that takes 0.5, 5, 0.5, 0.25 and 1 s": Beats(
            2, (0.5, 5, 0.5, 0.25, 1)
        ),
        "1 beat, of work that asks for its task's id": Beats(5, (1,), asks=True),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Think about deadlines, and not about pauses. When is beat number `n` due?",
        "Note `clock.now` once, at the start. If you count from 0, beat `n` is due `n "
        "* period` after that.",
        "Before each beat, sleep for its deadline minus `clock.now`, unless that is "
        "negative.",
    ],
    why="""
    Each deadline comes only from the start and the beat's number, so nothing that went
    wrong earlier can move it. Slow work makes the next sleep shorter, and after a late
    beat the others are on time again. The same is true on a real clock, where every
    sleep takes a little too long.
    """,
)
