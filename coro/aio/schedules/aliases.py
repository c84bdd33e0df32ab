"""Finding the names under which modules keep the functions of `time`."""

import sys
import time
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from coro.observe.frames.ownership import is_shown
from coro.observe.schedules.gaps import is_machinery

StandIn = tuple[Any, str, Any]  # an object, its attribute, and what to put there

# Whether each library has any. Its code does not change, and most have none.
_has_aliases: dict[ModuleType, bool] = {}


def aliases(stand_ins: dict[Any, Any], main: object) -> Iterator[StandIn]:
    """Each global, class attribute and default argument that is one of the keys.

    The standard library keeps its real clocks.
    """
    by_id = {id(real): stand_in for real, stand_in in stand_ins.items()}
    yield from _in(time, by_id)
    home = getattr(main, "__module__", None)
    for name, module in list(sys.modules.items()):
        if type(module) is not ModuleType or not _has_aliases.get(module, True):
            continue
        file = vars(module).get("__file__") or ""
        standard = name.partition(".")[0] in sys.stdlib_module_names
        skipped = name != home and (standard or is_machinery(file))
        found = [] if skipped else list(_in_module(module, by_id))
        if skipped or not is_shown(file):
            _has_aliases.setdefault(module, bool(found))
        yield from found


def _in_module(module: ModuleType, by_id: dict[int, Any]) -> Iterator[StandIn]:
    values = list(vars(module).values())
    if {id(time), *by_id}.isdisjoint(map(id, values)):
        return
    yield from _in(module, by_id)
    for each in values:
        if issubclass(type(each), type) and each.__module__ == module.__name__:
            yield from _in(each, by_id)


def _in(owner: Any, by_id: dict[int, Any]) -> Iterator[StandIn]:
    for name, value in list(vars(owner).items()):
        if id(value) in by_id:
            yield owner, name, by_id[id(value)]
        elif type(value) is FunctionType:
            places, named = value.__defaults__ or (), value.__kwdefaults__ or {}
            if any(id(each) in by_id for each in places):
                yield value, "__defaults__", tuple(by_id.get(id(v), v) for v in places)
            if any(id(each) in by_id for each in named.values()):
                new = {key: by_id.get(id(v), v) for key, v in named.items()}
                yield value, "__kwdefaults__", new
