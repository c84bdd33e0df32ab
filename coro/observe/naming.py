"""Finding what a program calls an object, such as `door` or `forks[2]`."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from coro.observe.ownership import is_shown
from coro.observe.reprs import attributes, show, way_of
from coro.observe.stacks import chain
from coro.observe.variables import variables

DEEPEST = 2  # as in `self.locks[key]`
MOST_ITEMS = 100  # of each container
MOST_LOOKED_AT = 2_000  # in each scope


def name_in(coroutines: Iterable[Any], thing: object) -> str:
    """A way to it from the variables of these tasks, or nothing.

    A global comes first, and then the earlier task's, so give ancestors first: each
    child may have a name of its own for the same object.
    """
    frames = [
        frame
        for coroutine in coroutines
        for _, frame in chain(coroutine)[0]
        if is_shown(frame.f_code.co_filename)
    ]
    modules = {id(frame.f_globals): frame.f_globals for frame in frames}
    scopes: list[Mapping[str, Any]] = [*modules.values(), *map(variables, frames)]
    return next(filter(None, (_name(scope, thing) for scope in scopes)), "")


def _name(scope: Mapping[str, Any], thing: object) -> str:
    # A notebook keeps its history in `_`, `_5` and `Out`.
    waiting = deque(
        (name, value, 0)
        for name, value in list(scope.items())
        if name[0] not in "_." and name not in ("In", "Out")
    )
    for _ in range(MOST_LOOKED_AT):
        if not waiting:
            break
        name, value, depth = waiting.popleft()
        if value is thing:
            return name
        if depth < DEEPEST and way_of(type(value)).changes:
            waiting.extend((name + way, part, depth + 1) for way, part in _parts(value))
    return ""


def _parts(value: Any) -> Iterator[tuple[str, Any]]:
    kind = type(value)
    if issubclass(kind, dict):
        items = list(islice(dict.items(value), MOST_ITEMS))
        return ((f"[{show(key)}]", item) for key, item in items)
    if kind in (list, tuple, deque):
        return ((f"[{at}]", item) for at, item in enumerate(islice(value, MOST_ITEMS)))
    return ((f".{key}", item) for key, item in islice(attributes(value), MOST_ITEMS))
