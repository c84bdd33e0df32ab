"""Finding exercises and quizzes by name, importing only the one that is asked for."""

import importlib
import re
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from coro.course import lessons
from coro.course.checker.exercise import Exercise
from coro.course.checker.project import Stage
from coro.course.questions.prediction import Quiz

Item = TypeVar("Item", Exercise, Quiz, Stage)

# A teacher's own, by name, once they have been used. The course's names come first.
_met: dict[tuple[type, str], Any] = {}


def lookup(name: str | Exercise) -> Exercise:
    """The exercise of that name, or the one that is given."""
    return _find(name, Exercise)


def lookup_task(name: str | Exercise) -> Exercise | Stage:
    """As `lookup`, but the name may also be that of a project's stage."""
    if isinstance(name, str) and name in homes(Stage):
        return _find(name, Stage)
    return lookup(name)


def lookup_quiz(name: str | Quiz) -> Quiz:
    """The quiz of that name, or the one that is given."""
    return _find(name, Quiz)


def homes(kind: type[Item]) -> dict[str, str]:
    """The module that holds each exercise, or each quiz, by name."""
    return dict(_homes(kind.__name__))


@cache
def _homes(kind: str) -> dict[str, str]:
    """Read the files and run none, so a fault in one does not take the others down."""
    made = re.compile(rf"""{kind}\(\s*(?:name=)?["'](.+?)["']""")
    return {
        name: f"{lessons.__name__}.{path.parent.name}.{path.stem}"
        for path in sorted(Path(lessons.__file__).parent.glob("*/[a-z]*.py"))
        for name in made.findall(path.read_text(encoding="utf-8"))
    }


def held_by(module: str, kind: type[Item]) -> list[Item]:
    """The exercises or quizzes that a module holds, alone or in a list."""
    return [
        item
        for value in vars(importlib.import_module(module)).values()
        for item in (value if isinstance(value, list | tuple) else [value])
        if isinstance(item, kind)
    ]


def _find(name: str | Item, kind: type[Item]) -> Item:
    noun = kind.__name__.lower()
    if isinstance(name, kind):
        _met[kind, name.name] = name
        return name
    if isinstance(name, Exercise | Quiz):
        call = "quiz" if isinstance(name, Quiz) else "check"
        raise TypeError(f"{name!r} is no {noun}. It is for `{call}`.")
    if not isinstance(name, str):
        raise TypeError(f"The name of the {noun} comes first, in quotes: got {name!r}.")
    if name not in homes(kind):
        _homes.cache_clear()  # Its file may be newer than the last reading.
    names: dict[str, str] = homes(kind)
    for item in held_by(names.pop(name), kind) if name in names else []:
        if item.name == name:
            return item
    if isinstance(own := _met.get((kind, name)), kind):
        return own
    known = [*names, *homes(Stage)] if kind is Exercise else [*names]
    near = get_close_matches(name.lower(), known, n=3, cutoff=0.5)
    if near:
        advice = f"Did you mean {' or '.join(map(repr, near))}?"
    else:
        advice = f"The names are: {', '.join(sorted(names))}."
    raise LookupError(f"There is no {noun} named {name!r}. {advice}")
