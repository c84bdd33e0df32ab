"""One `yield` that both hands out and takes in."""

import ast
from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss, say
from coro.course.checker.quoting import quote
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
    log.step(say("the priming `next`"), next, board)
    for score in scores:
        log.step(f"`send({score})`", board.send, score)


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    yields, looping = source.find(ast.Yield), source.find(ast.Yield, Loop)
    unused = [each.value for each in source.find(ast.Expr) if each.value in yields]
    if yields and unused == yields:
        return say(
            "No `yield` keeps the value that is sent. Write `score = yield ...`."
        )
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
    if len(looping) > 1 and any(each in unused for each in looping):
        return say(
            "Each `send` runs only to the next `yield`, and your loop has two. Let one "
            "and the same `yield` give the best score and receive the next."
        )
    board = miss.answer()
    values = [board.send(score) for score in (None, 3, 8, 5, 4, 9)][1:]
    if values != [3, 8, 8, 8, 9]:
        return say(
            "Sending 3, 8, 5, 4 and 9 gives {values}. Is every score compared with "
            "the best, even the first? Is the higher of the two kept for the next "
            "round, and is that what the `yield` gives?",
            values=quote(values),
        )
    if miss.actual not in [None, *miss.case[: miss.index]]:
        return say(
            "Nobody scored {value}. Start from the first score, which may be any "
            "number.",
            value=quote(miss.actual),
        )
    return say(
        "It works for positive scores. Is a score of 0, or one below 0, taken for no "
        "score? In an `if`, 0 counts as false."
    )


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
