"""Clear errors for what a browser cannot do."""

import os
import sys
from collections.abc import Callable
from html import escape
from importlib import import_module
from types import ModuleType
from typing import Any, Literal, NoReturn

Need = Literal["processes", "threads", "sockets"]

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


class NeedsInstall(NotImplementedError):
    """Code asked for something that only an installed Python has."""

    def __init__(self, need: Need) -> None:
        super().__init__(need)
        self.need = need

    def __str__(self) -> str:
        return f"{why('This code', self.need)} {where_it_runs()}"


def why(subject: str, need: str) -> str:
    return f"{subject} needs {need}, which Python in a browser does not have."


def install_page() -> str:
    """The address of the site's page on installing. The site's kernel.js sets it."""
    return os.environ.get("CORO_INSTALL_PAGE", "docs/install.md")


def where_it_runs() -> str:
    # In printed text and in a traceback, JupyterLab makes a link of an address.
    return f"To run it, install the course: {install_page()}"


def install_link() -> str:
    """The same as HTML."""
    address = escape(install_page())
    return f'<a href="{address}" target="_blank">To run it, install the course.</a>'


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
