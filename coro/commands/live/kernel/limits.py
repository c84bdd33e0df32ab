"""Raising RecursionError and MemoryError before the browser ends the kernel."""

import types
from typing import Any

from coro.commands.live.kernel import javascript

MEMORY = 512 * 2**20
# Of Python's own stack. Each byte of it stands for up to 3.5 of the browser's, and
# Chromium gives a worker 500 KB.
STACK = 112 * 2**10

# An object of these types can hold another, and that one a third, to any depth.
_CONTAINERS = (list, tuple, dict)
_LINKS = (
    *(types.TracebackType, types.GeneratorType, types.FunctionType, BaseException),
    type("EveryClass", (), {}),
)


def install(shell: Any) -> None:
    limits = javascript.call("limits.js", MEMORY, STACK)
    for kind in _CONTAINERS + _LINKS:
        limits.charge(id(kind), "tp_dealloc")
    for kind in _CONTAINERS:
        limits.charge(id(kind), "tp_repr")
        limits.charge(id(kind), "tp_richcompare")
    limits.protectStack()
    # The limit belongs to a thread's state, and Pyodide may give a cell a new one.
    shell.events.register("pre_run_cell", lambda cell: limits.protectStack())
