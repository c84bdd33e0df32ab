"""What a lesson calls to ask the learner something, and to answer back.

Most lessons import `check` and `quiz` in their first cell, long before they call them.
So each loads what it needs when it is called.
"""

from typing import TYPE_CHECKING

from coro.observe.loading import on_demand

if TYPE_CHECKING:
    from coro.course.catalog import lookup
    from coro.course.checker.exercise import Exercise
    from coro.course.checker.result import Result
    from coro.course.hints import hint, solution
    from coro.course.notebooks import solved
    from coro.course.place.overview import progress
    from coro.course.place.review import review
    from coro.course.questions.practice_panel import practice
    from coro.course.questions.prediction import Quiz
    from coro.course.questions.prediction_card import PredictionCard
else:
    __getattr__, __dir__ = on_demand(
        __name__,
        {
            ".catalog": ["lookup"],
            ".hints": ["hint", "solution"],
            ".notebooks": ["solved"],
            ".place.overview": ["progress"],
            ".place.review": ["review"],
            ".questions.practice_panel": ["practice"],
        },
    )

__all__ = [
    "check",
    "hint",
    "lookup",
    "practice",
    "progress",
    "quiz",
    "review",
    "solution",
    "solved",
]


def check(name: "str | Exercise", answer: object) -> "Result":
    """Try `answer` on the cases of an exercise. A wrong answer never raises.

    For a stage of the project, `answer` is the name of a file.
    """
    from coro.course.catalog import lookup_task
    from coro.course.checker.check import verdict
    from coro.course.checker.project import Stage, stage_verdict

    if isinstance(task := lookup_task(name), Stage):
        return stage_verdict(task, answer)
    return verdict(task, answer, by_name=isinstance(name, str))


def quiz(name: "str | Quiz") -> "PredictionCard":
    """Ask the prediction question of that name, or a teacher's own."""
    from coro.course.catalog import lookup_quiz
    from coro.course.questions.prediction_card import PredictionCard

    return PredictionCard(lookup_quiz(name), is_own=not isinstance(name, str))
