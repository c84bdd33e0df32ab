"""Calls for a learner to type, which name an exercise in a way that runs."""

import sys
from typing import NamedTuple

from coro.course.checker.exercise import Exercise
from coro.course.checker.quoting import code


class Spelling(NamedTuple):
    """An expression for an exercise, and the import that it needs, if any."""

    expression: str
    imports: str = ""

    def asking(self, function: str, *numbers: int) -> str:
        """A call of one of the course's functions that runs in any cell as it is."""
        call = f"{function}({', '.join([self.expression, *map(str, numbers)])})"
        lines = [f"from coro.course import {function}", self.imports, call]
        return code("; ".join(filter(None, lines)))


def spell(exercise: str | Exercise) -> Spelling:
    """By its name if it was given so; else from its file, which outlasts a restart."""
    if isinstance(exercise, str):
        return Spelling(f'"{exercise}"')
    modules = [getattr(each, "__dict__", {}) for each in [*sys.modules.values()]]
    for names in sorted(modules, key=lambda each: each.get("__name__") == "__main__"):
        for name, value in [*names.items()]:
            if value is exercise and not name.startswith("_"):
                module = names["__name__"]
                needs = "" if module == "__main__" else f"from {module} import {name}"
                return Spelling(name, needs)
    return spell(exercise.name)
