"""Polling with a pause that doubles."""

from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson09.folders import SHARED
from coro.course.lessons.slips import slip

CODE = """
def back_off(job, longest):
    pause = 1
    questions = 1
    while not job.finished():
        yield coro.sleep(pause)
        pause = min(2 * pause, longest)
        questions += 1
    return questions
"""


class Job:
    """A remote job that notes how long each question came after the last."""

    def __init__(self, length: float, clock: coro.TickClock, log: Log) -> None:
        self._length, self._clock, self._log = length, clock, log
        self._asked: list[float] = []

    def finished(self) -> bool:
        now, asked = self._clock.now, self._asked
        twice = say(
            "The job was asked twice at {now:g} s, with no sleep in between.", now=now
        )
        self._log.require(now not in asked, twice)
        what = say("the pause before question {n}", n=len(asked) + 1)
        self._log.value(what, now - max(asked, default=0), tag="pause")
        asked.append(now)
        return now >= self._length


def probe(answer: Any, case: tuple[float, float, int], log: Log) -> None:
    length, longest, tasks = case
    clock = coro.TickClock(tick=0)
    scheduler = coro.Scheduler(clock=clock)
    for _ in range(tasks):
        task = scheduler.spawn(answer(Job(length, clock, log), longest))
    scheduler.run()
    log.value(say("the time at which it returns"), clock.now)
    log.value(say("the result"), task.result, tag="result")


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    _, longest, tasks = miss.case
    if tasks > 1:
        return SHARED
    if miss.kind == "endless":
        return clues.not_repeated(miss, "_.finished()")
    if miss.actual_tag == miss.expected_tag == "result":
        return clues.not_repeated(miss, "_ += 1", "_ = _ + 1") or say(
            "The questions came at the right times. Do you return their number, with "
            "the one that got a yes counted too?"
        )
    if not miss.actual_tag == miss.expected_tag == "pause":
        return None
    if miss.index == 1 and miss.actual == 2:
        return say("What is its first value, and does it change before you sleep?")
    if miss.index > 1 and miss.actual >= longest:
        return say(
            "No pause may be more than `longest`. Do you take the smaller of the two, "
            "after you double?"
        )
    if miss.index > 1 and miss.actual == miss.actual_all[miss.index - 1]:
        return say("The pause did not grow. Is it doubled, and is the new one kept?")
    return None


BACK_OFF = Exercise(
    "back_off",
    code=CODE,
    given={"coro": coro},
    cases={
        say("a job of {n} s, with `longest` = {longest}", n=n, longest=longest): (
            n,
            longest,
            1,
        )
        for n, longest in [(0, 8), (1, 8), (40, 30), (10, 4), (40, 5), (4, 1), (7, 2.5)]
    }
    | {"two tasks at once, each with a job of 40 s and `longest` = 30": (40, 30, 2)},
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Start from `polling_download` in the lesson. What takes the place of its "
        "plain `yield`?",
        "Keep the pause in a variable. After each sleep, replace it with the smaller "
        "of twice itself and `longest`.",
    ],
    why="""
    A short job is noticed soon, because the first pauses are short. A long job costs
    few questions, because the pauses grow. And you never notice the end more than
    `longest` seconds late. Clients that try again after a failure use the same rule, so
    that they do not send too many requests to a server that is already busy.
    """,
)
