"""Outcomes as values that can be compared and counted."""

from collections.abc import Hashable
from contextlib import suppress
from enum import Enum
from typing import Any, cast

from coro.observe.values.reprs import show


def countable(outcome: Any) -> Hashable:
    """The outcome, with a tuple for each list and a frozenset for each set."""
    if type(outcome) in (list, tuple):
        return tuple(map(countable, outcome))
    if isinstance(outcome, set):
        return frozenset(outcome)
    kind: Any = type(outcome)
    by_identity = kind.__eq__ is object.__eq__ and hasattr(outcome, "__dict__")
    constant = isinstance(outcome, (type, Enum))
    with suppress(TypeError):
        hash(outcome)  # A named tuple cannot be hashed if it holds a list.
        if constant or not by_identity:
            return cast(Hashable, outcome)
    raise TypeError(
        "An outcome must be a value that can be compared and counted, such as a "
        f"number, a string or a tuple, but got a {kind.__name__}."
    )


def as_counted(outcome: Any) -> Hashable:
    """The same, but one that cannot be counted stands as its text."""
    try:
        return countable(outcome)
    except TypeError:
        return show(outcome)
