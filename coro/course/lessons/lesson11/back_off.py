"""Polling with a pause that doubles."""

from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss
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


class WatchedJob:
    """A remote job that notes when it is asked."""

    def __init__(self, length: float, clock: coro.TickClock, log: Log) -> None:
        self._length, self._clock, self._log = length, clock, log
        self.asked: list[float] = []

    def finished(self) -> bool:
        now = self._clock.now
        self._log.require(
            now not in self.asked,
            f"The job was asked twice at {now:g} s, with no sleep in between.",
        )
        self.asked.append(now)
        self._log.value(f"the time of question {len(self.asked)}", now, tag="question")
        return now >= self._length


def probe(answer: Any, case: tuple[float, float], log: Log) -> None:
    length, longest = case
    clock = coro.TickClock(tick=0)
    scheduler = coro.Scheduler(clock=clock)
    job = WatchedJob(length, clock, log)
    task = scheduler.spawn(answer(job, longest))
    scheduler.run()
    log.require(bool(job.asked), "The job was never asked.")
    log.value("the time at which it returns", clock.now)
    log.value("the result", task.result, tag="result")


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    if miss.kind == "rule" and miss.index == 0:
        return "`finished` is a method. Call it, with brackets: `job.finished()`."
    if miss.kind == "rule":
        return "Ask once, then sleep. A bare `yield` lets no time pass on this clock."
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "result":
        return "Return the number of questions, and count the one that got a yes."
    if miss.expected_tag != "question":
        return "Return as soon as the job says that it has finished."
    if miss.index == 0:
        return "Ask before the first sleep: the job may have finished already."
    if len(miss.actual_all) == miss.index + 2 and miss.error is None:
        return "Go on asking until the job says that it has finished."
    pause = miss.actual - miss.actual_all[miss.index - 1]
    if pause > miss.case[1]:
        return f"That pause was {pause:g} s. No pause may be more than `longest`."
    if miss.index == 1:
        return "The first pause is 1 s. Do you double it before you have used it?"
    return f"That pause was {pause:g} s. Each is twice the last, up to `longest`."


BACK_OFF = Exercise(
    "back_off",
    code=CODE,
    given={"coro": coro},
    cases={
        f"a job of {length} s, with `longest` = {longest}": (length, longest)
        for length, longest in [(0, 8), (1, 8), (6, 8), (10, 4), (40, 5), (4, 1)]
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Start from `sleeping_client` in the lesson. What stays fixed there that must "
        "change here?",
        "Keep the pause in a variable. After each sleep, replace it with the smaller "
        "of twice itself and `longest`.",
    ],
    why="""
    A short job is noticed soon, because the first pauses are short. A long job costs
    few questions, because the pauses grow. The cap bounds how late you can be: never
    more than `longest` seconds. Clients that try again after a failure use the same
    rule, so that they do not flood a server that is already struggling.
    """,
)
