"""One `yield` that both hands out and takes in."""

import ast
import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss
from coro.course.checker.quoting import quote
from coro.course.lessons.slips import NEEDS_YIELD


def probe(answer: Any, scores: list[int], log: Log) -> None:
    board = answer()
    log.require(inspect.isgenerator(board), NEEDS_YIELD)
    log.step("the priming `next`", next, board)
    for score in scores:
        log.step(f"`send({score})`", board.send, score)


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    yields = source.find(ast.Yield)
    unused = [each.value for each in source.find(ast.Expr) if each.value in yields]
    if yields and unused == yields:
        return "No `yield` keeps the value that is sent. Write `score = yield ...`."
    looping = source.find(ast.Yield, Loop)
    if miss.kind != "differs":
        if isinstance(miss.error, TypeError) and "NoneType" in str(miss.error):
            if source.has("_ is None") or source.has("_ == None"):
                return (
                    "That line compares with `None`. Does your test for `None` come "
                    "first?"
                )
            return (
                "`None` cannot be compared with a score. What is the first best score?"
            )
        if miss.kind == "endless" and not looping:
            return "The loop has no `yield` inside it, so it never pauses."
        return None
    if miss.how == "returns":
        if miss.actual is not None:
            return "`return` ends the generator. Give each answer with `yield`."
        if not looping:
            return "It has ended. The `yield` must be inside a loop that never ends."
        return "It has left its loop, but it must go on for any score. What ended it?"
    if miss.index == 0:
        return "No score has come yet, so the first `yield` should give `None`."
    if len(looping) > 1 and any(each in unused for each in looping):
        return (
            "Each `send` runs only to the next `yield`, and your loop has two. Let one "
            "and the same `yield` give the best score and receive the next."
        )
    board = miss.answer()
    values = [board.send(score) for score in (None, 3, 8, 5, 9)][1:]
    if values != [3, 8, 8, 9]:
        told = f"Sending 3, 8, 5 and 9 gives {quote(values)}."
        if source.has("_ = None", Loop):
            return f"{told} Does your loop set the best score back to `None`?"
        if not any(values):
            return f"{told} Does the `yield` give the best score, and is that ever set?"
        if values == [3, 8, 5, 9]:
            return (
                f"{told} That is the latest score. Do you keep the best, and yield it?"
            )
        if values == [3, 3, 3, 3]:
            return f"{told} A higher score never wins. Check how you compare and store."
        return f"{told} Is each score compared before the next `yield` gives the best?"
    if miss.actual not in [None, *miss.case]:
        return (
            f"Nobody scored {quote(miss.actual)}. Start from the first score, which "
            "may be any number."
        )
    if 0 in miss.case[: miss.index]:
        return "Is a score of 0 taken for no score? In an `if`, 0 counts as false."
    return None


HIGH_SCORE = Exercise(
    "high_score",
    code="""
    def high_score():
        best = yield
        while True:
            score = yield best
            best = max(best, score)
    """,
    cases={
        f"sending {', '.join(map(str, scores))}": scores
        for scores in [
            [3],
            [3, 8, 5],
            [-4, -9, -1],
            [0, -2, 6, 6, 1, 7],
            [-3, 0],
            [-(10**20), 2],
        ]
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`score = yield best` does both jobs: it answers one `send`, and receives the "
        "next.",
        "The first score has nothing to be compared with. You can receive it before "
        "the loop, with a `yield` of its own.",
    ],
    why="""
    Priming runs to the bare `yield`, which gives `None`. The first score becomes
    `best` as it is, so there is no starting value to get wrong. After that each `send`
    assigns `score`, updates `best`, and goes back to the `yield` that gives it.
    """,
)
