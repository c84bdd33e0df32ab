"""Remembering something about an object, without keeping it alive or hashing it."""

from functools import partial
from typing import Any, Generic, TypeVar
from weakref import ref

T = TypeVar("T")


class ByIdentity(Generic[T]):
    """A program's subclass may have its own `__eq__`, and so no hash or a slow one."""

    def __init__(self) -> None:
        self._entries: dict[int, tuple[ref[Any], T]] = {}

    def get(self, thing: object) -> T | None:
        entry = self._entries.get(id(thing))
        return entry[1] if entry and entry[0]() is thing else None

    def __setitem__(self, thing: object, value: T) -> None:
        forget = partial(self._entries.pop, id(thing))
        self._entries[id(thing)] = ref(thing, forget), value
