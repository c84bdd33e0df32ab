"""Repeating a piece of work without drifting."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

import coro
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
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
        self._log.require(False, "`clock.wait_until` in a task stops every task.")


def probe(answer: Any, case: Beats, log: Log) -> None:
    clock = coro.TickClock(tick=0)
    clock.wait_until(case.start)
    lengths = enumerate(case.lengths, start=1)

    def work() -> Iterator[object]:
        beat, length = next(lengths, (len(case.lengths) + 1, 0))
        log.value(f"the start of beat {beat}", clock.now, tag="beat")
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


def diagnose_sleep(miss: Miss) -> str | None:
    """Name what is wrong with a beat that starts at the wrong time."""
    period, lengths, start = miss.case
    source = miss.source
    if not source.mentions("sleep"):
        return "Your code never sleeps, so nothing waits for the next beat."
    if node := clues.first(miss, "min(0, _)", "min(_, 0)"):
        return f"{clues.at(node)} is never more than 0. You need the larger of the two."
    if miss.index == 0:
        return (
            "The first beat is due at once, but your code slept first. How long is "
            "the sleep in the first round? Do you count the beats from 0?"
        )
    if told := clues.not_repeated(miss, "_.sleep(_)"):
        return told
    if not source.has(ast.Sub):
        return (
            "Your code subtracts nothing. The work takes time too, so sleep only for "
            "the beat's deadline minus `clock.now`."
        )
    if start and miss.actual < miss.expected:
        return (
            "This clock does not start at 0. Do you count from the time at which "
            "`metronome` started?"
        )
    if any(length > period for length in lengths[: miss.index]):
        return (
            "One late beat has moved those after it. Does each deadline come from "
            "the start, and not from the beat before?"
        )
    if miss.actual < miss.expected:
        for test in source.find(ast.If):
            if source.has("_.sleep(_)", test) and miss.actual == start + lengths[0]:
                return (
                    "Your code did not sleep before that beat. Is "
                    f"{clues.at(test.test)} true when the beat is still to come? Does "
                    "the deadline move on by `period` for each beat?"
                )
        return (
            "That beat came too soon. The time to sleep is the beat's deadline minus "
            "`clock.now`. Is your subtraction in that order, and does the deadline "
            "move on for each beat?"
        )
    if miss.actual - miss.expected == lengths[miss.index - 1]:
        return (
            "That beat is late by just the time that the work took. Do you sleep "
            "only for what is left until a deadline that was counted from the start?"
        )
    return (
        "That beat came too late. `sleep` takes a length of time, and not a moment. "
        "Is yours the beat's deadline minus `clock.now`?"
    )


def diagnose(miss: Miss) -> str | None:
    if miss.kind == "rule":
        return "Only the scheduler may wait that way. A task yields `coro.sleep`."
    if advice := slip(miss) or clues.not_delegated(miss, "work"):
        return advice
    if isinstance(miss.error, ValueError) and miss.kind == "raised":
        if overdue(miss):
            return (
                "The beat was overdue, so the time left was negative. Do not sleep "
                "then."
            )
        return (
            "No beat is overdue here. Is the time to sleep the deadline minus "
            "`clock.now`, in that order?"
        )
    if node := clues.first(miss, "for _ in times: ..."):
        return f"{clues.at(node)} loops over a number. Write `range(times)`."
    if miss.kind != "differs":
        return None
    if told := clues.not_repeated(miss, "work()"):
        return told
    times, beats = len(miss.case.lengths), miss.actual_tags.count("beat")
    if beats < times and miss.source.has("work()", ast.If):
        return (
            "`work()` is inside an `if`, so some beats are skipped. Check its "
            "indentation."
        )
    if beats != times:
        return clues.wrong_rounds(
            miss, times, times=times, period=miss.case.period
        ) or (
            f"The number of beats should be {times}, but it was {beats}. When "
            "does your loop end?"
        )
    if miss.index == times:
        return (
            "Your code sleeps after the last piece of work, but there is no beat to "
            "wait for."
        )
    return diagnose_sleep(miss)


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
        "3 beats, 1.5 s apart, of work that takes 1 s": Beats(1.5, (1, 1, 1)),
        "5 beats, 2 s apart, of work that takes 0.5, 5, 0.5, 0.25 and 1 s": Beats(
            2, (0.5, 5, 0.5, 0.25, 1)
        ),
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
