"""What a lesson calls to ask the learner something, and to answer back.

Most lessons import `check` and `quiz` in their first cell, long before they call them.
So each loads what it needs when it is called.
"""

from typing import TYPE_CHECKING

from coro.observe.loading import on_demand

if TYPE_CHECKING:
    from coro.course.catalog import lookup
    from coro.course.checker.exercise import Exercise
    from coro.course.checker.hints import hint, solution
    from coro.course.checker.result import Result
    from coro.course.notebooks import solved
    from coro.course.questions.practice_panel import practice
    from coro.course.questions.prediction import Quiz
    from coro.course.questions.prediction_card import PredictionCard
    from coro.course.questions.review import review
    from coro.course.work.overview import progress
else:
    __getattr__, __dir__ = on_demand(
        __name__,
        {
            ".catalog": ["lookup"],
            ".checker.hints": ["hint", "solution"],
            ".notebooks": ["solved"],
            ".questions.practice_panel": ["practice"],
            ".questions.review": ["review"],
            ".work.overview": ["progress"],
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
    """Try `answer` on the cases of an exercise. A wrong answer never raises."""
    from coro.course.checker.check import verdict

    return verdict(name, answer)


def quiz(name: "str | Quiz") -> "PredictionCard":
    """Ask the prediction question of that name, or a teacher's own."""
    from coro.course.catalog import lookup_quiz
    from coro.course.questions.prediction_card import PredictionCard

    return PredictionCard(lookup_quiz(name), is_own=not isinstance(name, str))
