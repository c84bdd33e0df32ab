"""One `yield` that both hands out and takes in."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.slips import NEEDS_YIELD


def probe(answer: Any, scores: list[int], log: Log) -> None:
    board = answer()
    log.require(inspect.isgenerator(board), NEEDS_YIELD)
    log.step("the priming `next`", next, board)
    for score in scores:
        log.step(f"`send({score})`", board.send, score)


def diagnose(miss: Miss) -> str | None:
    if miss.kind != "differs":
        if isinstance(miss.error, TypeError) and "NoneType" in str(miss.error):
            return "`None` cannot be compared with a score. Treat the first one apart."
        return None
    if miss.how == "returns":
        return "It has ended. Loop for ever, and hand out each answer with `yield`."
    if miss.index == 0:
        return "No score has come yet, so the first `yield` should hand out `None`."
    if miss.actual is None:
        return (
            "Each `send` runs only to the next `yield`. Let one and the same `yield` "
            "hand out the best score and take in the next."
        )
    if miss.index == 1 and miss.expected < 0 and isinstance(miss.actual, int | float):
        return (
            f"Nobody scored {miss.actual}. Start from the first score, which may be "
            "any number."
        )
    if miss.actual == miss.case[miss.index - 1]:
        if miss.expected == 0:
            return "A best score of 0 is taken for no score. Test with `is None`."
        return "That is the latest score. Keep the best so far, and compare with it."
    if miss.actual == miss.expected_all[miss.index - 1]:
        return "That score was missed. Use the value of every `yield` before the next."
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
            [-(10**20), 2],
        ]
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`score = yield best` does both jobs: it answers one `send`, and takes in the "
        "next.",
        "The first score has nothing to be compared with. You can receive it before "
        "the loop, with a `yield` of its own.",
    ],
    why="""
    Priming runs to the bare `yield`, which hands out `None`. The first score becomes
    `best` as it is, so there is no starting value to get wrong. After that each `send`
    assigns `score`, updates `best`, and comes round to the `yield` that hands it out.
    """,
)
