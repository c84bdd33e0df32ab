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
    """Mark a plausible wrong answer, whose message must hold `phrase`.

    With None, it is told the symptom alone, and no cause.
    """

    def mark(answer):
        WRONG[name].append((answer, phrase))
        return answer

    return mark


def changed(name, *changes):
    """The solution, changed by pairs: `old`, and what replaces the first `old`."""
    exercise = lookup(name)
    code = exercise.code
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in code, f"The solution of {name} has no {old!r}"
        code = code.replace(old, new, 1)
    title = f"answer {len(RIGHT[name]) + len(WRONG[name])} to {name}"
    return execute(code, title, exercise.given)[exercise.defines]


def slip(name, *changes_and_phrase):
    """Add a wrong answer: `slip(name, old, new, phrase)`, with one pair or more."""
    *changes, phrase = changes_and_phrase
    wrong(name, phrase)(changed(name, *changes))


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
