"""Endless iterators that can be stopped.

`sum(count())` runs no line of Python, so no signal reaches it. With a `__next__` that
is written in Python, one does.
"""

import itertools
from typing import Any


def _stoppable(original: Any) -> type:
    def __next__(self: object) -> Any:
        return original.__next__(self)

    names = {"__module__": "itertools", "__doc__": original.__doc__, "__slots__": ()}
    return type(original.__name__, (original,), {"__next__": __next__, **names})


def install() -> None:
    for original in (itertools.count, itertools.cycle):
        setattr(itertools, original.__name__, _stoppable(original))
