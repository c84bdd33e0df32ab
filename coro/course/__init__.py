"""What a lesson calls to ask the learner something, and to answer back."""

from coro.course.catalog import lookup
from coro.course.checking import check
from coro.course.help import hint, solution
from coro.course.notebooks import solved
from coro.course.practising import practice
from coro.course.quizzing import quiz

__all__ = ["check", "hint", "lookup", "practice", "quiz", "solution", "solved"]
