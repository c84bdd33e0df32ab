"""Public names whose modules load on first use, so that a first cell is quick."""

import sys
from collections.abc import Callable
from importlib import import_module


def on_demand(
    package: str, homes: dict[str, list[str]]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, given the names in each module."""
    home_of = {name: home for home, names in homes.items() for name in names}

    def get(name: str) -> object:
        if name not in home_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(home_of[name], package), name)

    return get, lambda: sorted({*vars(sys.modules[package]), *home_of})
