"""Refusing the calls that would wait for a person, or end the kernel."""

import builtins
import getpass
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NoReturn


class NobodyThere(SystemExit):
    """Checked code asked for input. No scheduler or `except Exception` holds it up."""


def _ask(*args: object, **options: object) -> NoReturn:
    raise NobodyThere


class _NoInput(io.TextIOBase):
    read = readline = _ask


@contextmanager
def unattended() -> Iterator[None]:
    """Make each way to ask for input raise NobodyThere, and each exit SystemExit."""
    process, real_exit = os.getpid(), os._exit

    def leave(status: int = 0) -> NoReturn:
        if os.getpid() != process:
            real_exit(status)  # This is how a forked child ends.
        raise SystemExit(status)

    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    stand_ins: list[tuple[Any, str, object]] = [
        (sys, "stdin", _NoInput()),
        (builtins, "input", _ask),
        (getpass, "getpass", _ask),
        (sys, "breakpointhook", _ask),
        (sys.modules.get("pdb"), "set_trace", _ask),
        # A cell may hold the kernel's `input` or `getpass` under a name of its own.
        (getattr(shell, "kernel", None), "_input_request", _ask),
        (os, "_exit", leave),
        # In a notebook, `exit` and `quit` raise nothing. They call this.
        (shell, "ask_exit", leave),
    ]
    with ExitStack() as undo:
        for holder, name, stand_in in stand_ins:
            if hasattr(holder, name):
                undo.callback(setattr, holder, name, getattr(holder, name))
                setattr(holder, name, stand_in)
        yield
