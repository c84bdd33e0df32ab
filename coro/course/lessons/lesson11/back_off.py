"""Polling with a pause that doubles."""

import ast
from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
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


def diagnose_result(miss: Miss) -> str | None:
    if node := clues.first(miss, "coro.sleep(_)"):
        if line := clues.first(miss, f"return {ast.unparse(node.args[0])}"):
            return (
                f"{clues.at(line)} returns the pause, and not the number of questions."
            )
    if told := clues.not_repeated(miss, "_ += 1", "_ = _ + 1"):
        return told
    if miss.actual == miss.expected - 1:
        return (
            "Your count is 1 too low. The question that gets a yes counts too. Where "
            "does the count start, and does it grow for every question?"
        )
    if miss.actual == miss.expected + 1:
        return "Your count is 1 too high. Where does it start?"
    return "The questions came at the right times. What do you return as their number?"


def diagnose_pause(miss: Miss) -> str:
    pause = miss.actual - miss.actual_all[miss.index - 1]
    wanted = miss.expected - miss.expected_all[miss.index - 1]
    look = (
        clues.compare_with(miss, "longest") if max(pause, miss.case[1]) == pause else ""
    )
    start = f"Pause {miss.index} should be {wanted:g} s, but it was {pause:g} s.{look}"
    if node := clues.first(miss, "_ += 2"):
        return f"{start} {clues.at(node)} adds 2. To double is to multiply by 2."
    if node := clues.first(miss, "max(_, longest)", "max(longest, _)"):
        return (
            f"{start} {clues.at(node)} gives the larger of the two. You need the "
            "smaller."
        )
    for node in miss.source.find("_.sleep(_)"):
        if ast.unparse(node.args[0]) == "longest" or isinstance(
            node.args[0], ast.Constant
        ):
            return f"{start} {clues.at(node)} always sleeps for the same time."
    if miss.index == 1:
        return (
            f"{start} What is its first value, and does it change before the first "
            "sleep?"
        )
    if pause > miss.case[1]:
        return (
            f"{start} No pause may be more than `longest`. Do you apply that limit "
            "after you double it?"
        )
    if pause == 1:
        return (
            f"{start} The pause does not grow. Is twice the pause stored in its "
            "variable, in every round, and not set back to 1?"
        )
    return (
        f"{start} Each should be twice the last, up to `longest`. How do you work out "
        "the next one?"
    )


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    if miss.kind == "rule" and miss.index:
        if not miss.source.mentions("sleep"):
            return (
                "Your code never sleeps. A bare `yield` lets no time pass on this "
                "clock."
            )
        return clues.not_repeated(miss, "_.sleep(_)") or (
            "Do you call `job.finished()` in two places, or sleep for 0 seconds?"
        )
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "result" == miss.actual_tag:
        return diagnose_result(miss)
    if node := clues.first(miss, "while job.finished(): ..."):
        return (
            f"{clues.at(node)} repeats when the job has finished. It should repeat "
            "when it has not."
        )
    for test in miss.source.find("if not job.finished(): ..."):
        if isinstance(test.body[0], ast.Return | ast.Break):
            return f"{clues.at(test)} leaves the loop when the job has not finished."
    if miss.expected_tag != "question":
        if not miss.source.has(ast.Return):
            return "Your code has no `return`, so it goes on after the job said yes."
        return "The job said yes, but your code went on. What does it do after a yes?"
    if miss.actual_tag != "question":
        return clues.not_repeated(miss, "_.finished()") or (
            "Your code returned though the job had said no. What ends the loop?"
        )
    if miss.index == 0:
        return "Ask before the first sleep: the job may have finished already."
    return diagnose_pause(miss)


BACK_OFF = Exercise(
    "back_off",
    code=CODE,
    given={"coro": coro},
    cases={
        f"a job of {length} s, with `longest` = {longest}": (length, longest)
        for length, longest in [
            (0, 8),
            (1, 8),
            (6, 8),
            (10, 4),
            (40, 5),
            (4, 1),
            (7, 2.5),
        ]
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
    few questions, because the pauses grow. And you never notice the end more than
    `longest` seconds late. Clients that try again after a failure use the same rule, so
    that they do not send too many requests to a server that is already busy.
    """,
)
