"""The names for writing exercises and quizzes. docs/exercises.md explains them."""

from coro.course.exercise import Exercise
from coro.course.log import Log
from coro.course.miss import Miss
from coro.course.question import Choice, Quiz

__all__ = ["Choice", "Exercise", "Log", "Miss", "Quiz"]
