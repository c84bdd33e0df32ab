"""Finding what a program calls an object, such as `door` or `forks[2]`."""

import linecache
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from types import FrameType
from typing import Any, NamedTuple

from coro.observe.frames.ownership import is_shown
from coro.observe.frames.stacks import Link, chain
from coro.observe.frames.variables import variables
from coro.observe.values.privacy import shown_by
from coro.observe.values.reprs import attributes, show, way_of

DEEPEST = 3  # as in `self.accounts[key].lock`
MOST_ITEMS = 100  # of each container
MOST_LOOKED_AT = 2_000  # in each scope

_WORD = re.compile(r"(?<![\w.])[^\W\d]\w*")


class Route(NamedTuple):
    """A value, and how it is reached: from a variable, by keys and attributes."""

    value: Any
    text: str
    is_hidden: bool = False  # whether it leads through what a repr leaves out


def name_in(coroutines: Iterable[Any], thing: object, user: Any) -> str:
    """A way to it from a global, or from the variables of these tasks, eldest first.

    Give only the tasks above its users: each of those may have its own name for it.
    `user` is the coroutine of one user, whose modules are searched too.
    """
    frames = [frame for each in coroutines for frame in _own(chain(each)[0])]
    modules = {id(f.f_globals): f.f_globals for f in frames + _own(chain(user)[0])}
    for scope in *modules.values(), *map(variables, frames):
        # A notebook keeps its history in `_`, `_5` and `Out`.
        roots = [
            Route(value, name)
            for name, value in list(scope.items())
            if name[0] not in "_." and name not in ("In", "Out")
        ]
        if name := _search(roots, thing):
            return name
    return ""


def name_at_line(frame: FrameType | None, thing: object) -> str:
    """A way to it that is true at the line where this frame waits, or nothing."""
    if frame is None:
        return ""
    own, outer = variables(frame), frame.f_globals
    words = _words(frame.f_code.co_filename, frame.f_lineno or 0)
    for word in words:  # the usual case, in each step of many a run
        if own.get(word) is thing:
            return word
    roots = [
        Route(own[word] if word in own else outer[word], word)
        for word in words
        if word in own or word in outer
    ]
    aliases = (name for name, value in own.items() if value is thing)
    return _search(roots, thing) or next(aliases, "")


def could_be_misread(name: str, frame: FrameType | None) -> bool:
    """Whether it begins with a variable that the frame has one of its own for."""
    if frame is None:
        return False
    code, root = frame.f_code, name.partition(".")[0].partition("[")[0]
    return root in code.co_varnames or root in code.co_cellvars


def innermost(links: list[Link]) -> FrameType | None:
    """The last frame of the program's own in a chain."""
    for _, frame in reversed(links):
        if is_shown(frame.f_code.co_filename):
            return frame
    return None


def _own(links: list[Link]) -> list[FrameType]:
    return [frame for _, frame in links if is_shown(frame.f_code.co_filename)]


@lru_cache(1024)
def _words(filename: str, line: int) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_WORD.findall(linecache.getline(filename, line))))


def _search(roots: list[Route], thing: object) -> str:
    """The shortest way, among so many that the search stays quick."""
    level: Iterable[Route] = roots
    left = MOST_LOOKED_AT
    for _ in range(DEEPEST + 1):
        holders: list[Route] = []
        for route in islice(level, left):
            if route.value is thing:
                return route.text
            holders.append(route)
        left -= len(holders)
        level = (part for holder in holders for part in _parts(holder))
    return ""


def _parts(route: Route) -> Iterator[Route]:
    value, start, is_hidden = route
    if not way_of(kind := type(value)).changes:
        return
    shown = shown_by(kind)
    if issubclass(kind, dict):
        is_hidden = is_hidden or shown is not None
        for key, part in list(islice(dict.items(value), MOST_ITEMS)):
            yield Route(part, f"{start}[{'…' if is_hidden else show(key)}]", is_hidden)
    elif kind in (list, tuple, deque):
        for index, part in enumerate(list(islice(value, MOST_ITEMS))):
            yield Route(part, f"{start}[{index}]", is_hidden)
    else:
        for name, part in islice(attributes(value), MOST_ITEMS):
            is_left_out = shown is not None and name not in shown
            yield Route(part, f"{start}.{name}", is_hidden or is_left_out)
