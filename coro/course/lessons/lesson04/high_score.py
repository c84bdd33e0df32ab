"""One `yield` that both hands out and takes in."""

import ast
from inspect import GEN_CREATED, getgeneratorstate
from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss, say
from coro.course.checker.quoting import at
from coro.course.lessons.basics import as_generator
from coro.observe.messages import series


def probe(answer: Any, scores: list[int] | None, log: Log) -> None:
    if scores is None:
        first, second = answer(), answer()
        for board, score in (first, None), (second, None), (first, 9), (second, 1):
            log.step(f"`send({score})`", board.send, score)
        log.step("`send(2)`", first.send, 2)
        return
    board = as_generator(answer(), log)
    primed = say("The generator has started already. Leave the priming to the caller.")
    log.require(getgeneratorstate(board) == GEN_CREATED, primed)
    log.step(say("the priming `next`"), next, board)
    for score in scores:
        log.step(f"`send({score})`", board.send, score)


def diagnose(miss: Miss) -> str | None:
    if isinstance(miss.error, TypeError) and "NoneType" in str(miss.error):
        return say(
            "That line uses `None` as a score. Which variable is still `None` there? "
            "Give it the first score, or test for `None` before you compare."
        )
    if miss.how == "returns" or miss.kind == "endless":
        return say(
            "It must answer every `send`, for ever. Is the `yield` inside a loop that "
            "nothing ends, not even a `return`?"
        )
    if miss.kind != "differs" or miss.case is None:
        return None
    if miss.index == 0:
        return say(
            "No score has come yet, so the first `yield` should give `None`. Does your "
            "best score start as something else?"
        )
    # Every `yield` is sent a score, so none may stand alone on its line.
    lines, looping = miss.source.find(ast.Expr), miss.source.find(ast.Yield, Loop)
    if alone := [line for line in lines if isinstance(line.value, ast.Yield)]:
        if len(looping) > 1:
            return say(
                "Each `send` runs only to the next `yield`, and your loop has two. Let "
                "one and the same `yield` give the best score and receive the next."
            )
        return say("{line} does not keep the score that is sent.", line=at(alone[0]))
    if miss.actual is None and not all(each.value for each in looping):
        return say("A `yield` with no value gives `None`. Let it give the best score.")
    # The cases with only positive scores have passed by now.
    if miss.expected == 0:
        return say("Is a score of 0 taken for no score? In an `if`, 0 counts as false.")
    if miss.index == 1 and miss.expected < 0:
        return say("The first score is the best so far, however far below 0 it is.")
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
        say("sending {scores}", scores=series(map(str, scores))): scores
        for scores in [
            [3],
            [3, 8, 5],
            [9, 2, 1],
            [-4, -9, -1],
            [0, -2, 6, 6, 1, 7],
            [-3, 0],
            [-(10**20), 2],
        ]
    }
    | {"two at once: sending 9 to the first, 1 to the second, 2 to the first": None},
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
