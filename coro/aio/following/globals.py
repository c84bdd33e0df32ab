"""Following the global variables that a program's coroutines use."""

from types import CodeType, FunctionType, ModuleType
from typing import Any

from coro.observe.frames.ownership import owner
from coro.observe.messages import say
from coro.observe.trace import Resource
from coro.observe.values.reprs import show

MOST_FOLLOWED = 30


class Globals:
    """A trace has only those that change, so a constant's secret stays out of it."""

    def __init__(self) -> None:
        self.followed: dict[tuple[int, str], tuple[dict[str, Any], str]] = {}
        self._read: set[CodeType] = set()

    def follow(self, code: CodeType, scope: dict[str, Any]) -> None:
        """Follow those that it names, itself or in the functions that it names."""
        if code in self._read or owner(code.co_filename) != "program":
            return
        self._read.add(code)
        named = (scope.get(name) for name in code.co_names)
        modules = [vars(each) for each in named if type(each) is ModuleType]
        own = (
            m for m in modules if owner(m.get("__file__") or "<frozen ") == "program"
        )
        for names in scope, *own:
            for name in filter(names.__contains__, code.co_names):
                value, key = names[name], (id(names), name)
                if type(value) is FunctionType:
                    self.follow(value.__code__, value.__globals__)
                elif _is_data(value) and len(self.followed) < MOST_FOLLOWED:
                    self.followed.setdefault(key, (names, show(value)))

    def changed(self) -> tuple[Resource, ...]:
        """Each has a negative id, and as its items its new value and its old one."""
        changed = []
        for place, (key, (scope, old)) in enumerate(list(self.followed.items())):
            name = key[1]
            text = show(scope[name]) if name in scope else say("(deleted)")
            if text != old:
                self.followed[key] = scope, text
                if (module := scope.get("__name__", "__main__")) != "__main__":
                    name = f"{module}.{name}"
                changed.append(Resource(-1 - place, "global", name, None, (text, old)))
        return tuple(changed)


def _is_data(value: object) -> bool:
    """A lock or a queue has a pane of its own, and a module never looks different."""
    kind = type(value)
    is_asyncios = str(kind.__module__).startswith("asyncio")
    return not (callable(value) or kind is ModuleType or is_asyncios)
