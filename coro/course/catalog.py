"""Finding exercises and quizzes by name."""

import importlib
import pkgutil
from collections.abc import Iterator
from difflib import get_close_matches
from types import ModuleType
from typing import TypeVar

from coro.course import exercises, quizzes
from coro.course.checker.exercise import Exercise
from coro.course.questions.prediction import Quiz

Item = TypeVar("Item", Exercise, Quiz)


def lookup(name: str) -> Exercise:
    """The exercise of that name."""
    return _find(name, exercises, Exercise)


def lookup_quiz(name: str) -> Quiz:
    """The quiz of that name."""
    return _find(name, quizzes, Quiz)


def modules(package: ModuleType) -> list[str]:
    """The full name of every module below `package`."""
    found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    return [module.name for module in found]


def held_by(module: str, kind: type[Item]) -> Iterator[Item]:
    """The exercises or quizzes that a module holds, alone or in a list."""
    for value in vars(importlib.import_module(module)).values():
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, kind):
                yield item


def _find(name: str, package: ModuleType, kind: type[Item]) -> Item:
    noun = kind.__name__.lower()
    if not isinstance(name, str):
        raise TypeError(f"The name of the {noun} comes first, in quotes: got {name!r}.")
    names, fault = set(), None
    for module in modules(package):
        try:
            items = list(held_by(module, kind))
        except Exception as error:
            # A fault in one lesson's module does not take the other lessons down.
            fault = fault or error
            continue
        for item in items:
            if item.name == name:
                return item
            names.add(item.name)
    near = get_close_matches(name.lower(), names, n=3, cutoff=0.5)
    if near:
        advice = f"Did you mean {' or '.join(map(repr, near))}?"
    else:
        advice = f"The names are: {', '.join(sorted(names))}."
    raise LookupError(f"There is no {noun} named {name!r}. {advice}") from fault
