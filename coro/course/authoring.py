"""The names for writing exercises and quizzes. See docs/exercises.md and probes.md."""

from coro.course.checker.exercise import Exercise
from coro.course.checker.log import Log
from coro.course.checker.miss import Miss
from coro.course.checker.reading import Loop
from coro.course.questions.prediction import Choice, Quiz
from coro.observe.messages import say

__all__ = ["Choice", "Exercise", "Log", "Loop", "Miss", "Quiz", "say"]
