"""Other answers to the exercises. Each module here is found by the proofs."""

import importlib
import pkgutil
from collections import defaultdict

from coro.course import lookup
from coro.course.checker.source import execute

RIGHT = defaultdict(list)
WRONG = defaultdict(list)


def right(name):
    """Mark a right answer that is written differently from the solution."""

    def mark(answer):
        RIGHT[name].append(answer)
        return answer

    return mark


def wrong(name, phrase):
    """Mark a plausible wrong answer, whose message must hold `phrase`."""

    def mark(answer):
        WRONG[name].append((answer, phrase))
        return answer

    return mark


def slip(name, old, new, phrase):
    """Add a wrong answer: the solution, with `new` in place of the first `old`."""
    exercise = lookup(name)
    assert old in exercise.code, f"The solution of {name} has no {old!r}"
    title = f"slip {len(WRONG[name])} of {name}"
    names = execute(exercise.code.replace(old, new, 1), title, exercise.given)
    wrong(name, phrase)(names[exercise.defines])


def load():
    """Import every module here. Returns the error of each that fails, by name."""
    faults = {}
    for module in pkgutil.walk_packages(__path__, "answers."):
        if module.name != "answers.__main__":
            try:
                importlib.import_module(module.name)
            except Exception as error:
                faults[module.name] = error
    return faults
