"""What a lesson calls to ask the learner something, and to answer back."""

from coro.course.catalog import lookup
from coro.course.checker.check import check
from coro.course.checker.hints import hint, solution
from coro.course.notebooks import solved
from coro.course.questions.practice_panel import practice
from coro.course.questions.prediction_card import quiz

__all__ = ["check", "hint", "lookup", "practice", "quiz", "solution", "solved"]
