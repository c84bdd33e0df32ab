"""Undoing what a student's cell has done to the checker or to an exercise."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress

from coro.course.authoring import Exercise


class Intact:
    """Remembers the checker as it is now. It stops plain patches, and is no sandbox."""

    def __init__(self, exercises: Iterable[Exercise]) -> None:
        modules = [
            m for name, m in sys.modules.items() if name.startswith("coro.course")
        ]
        classes = {
            value
            for module in modules
            for value in vars(module).values()
            if isinstance(value, type) and value.__module__.startswith("coro.course")
        }
        self._code = [
            (holder, {k: v for k, v in vars(holder).items() if _is_code(v)})
            for holder in (*modules, *classes)
        ]
        self._tables = [
            (table, dict(table))
            for each in exercises
            for table in (vars(each), each.stages, *each.stages.values())
        ]

    def restore(self) -> bool:
        """Whether anything had been changed."""
        changed = False
        for holder, values in self._code:
            for name, value in values.items():
                if vars(holder).get(name, self) is not value:
                    changed = True
                    with suppress(AttributeError):
                        setattr(holder, name, value)
        for table, contents in self._tables:
            if isinstance(table, dict) and _ids(table) != _ids(contents):
                changed = True
                table.clear()
                table.update(contents)
        return changed


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, property)


def _ids(table: Mapping[str, object]) -> list[int]:
    return [*map(id, table.values())]
