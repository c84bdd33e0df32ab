"""Clear errors for what a browser cannot do."""

import os
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from coro.course.needs_install import Need, NeedsInstall

# Left alone, these fail obscurely, end the kernel, or call another host.
_REFUSED: list[tuple[str, str, str, Need]] = [
    ("socket", "socket", "__init__", "sockets"),
    ("socket", "", "socketpair", "sockets"),
    ("socket", "", "getaddrinfo", "sockets"),
    ("threading", "Thread", "start", "threads"),
    ("subprocess", "Popen", "__init__", "processes"),
    ("multiprocessing.process", "BaseProcess", "start", "processes"),
    ("os", "", "fork", "processes"),
    ("os", "", "system", "processes"),
]


def _refusal(need: Need) -> Callable[..., NoReturn]:
    def refuse(*arguments: object, **options: object) -> NoReturn:
        raise NeedsInstall(need)

    return refuse


def install(shell: Any) -> None:
    for module, kind, name, need in _REFUSED:
        owner = import_module(module)
        setattr(getattr(owner, kind) if kind else owner, name, _refusal(need))
    # Every pool and queue of processes begins by making one of this module's locks.
    lock = type("SemLock", (), {"__new__": _refusal("processes"), "SEM_VALUE_MAX": 1})
    missing = sys.modules["_multiprocessing"] = ModuleType("_multiprocessing")
    vars(missing).update(SemLock=lock, sem_unlink=None)
    shell.system = shell.getoutput = _refusal("processes")
    # There is no process to end, and nothing would start the kernel again.
    shell.ask_exit = vars(os)["_exit"] = sys.exit
