"""Whose code a file holds."""

import contextlib
import os
from functools import cache
from typing import Literal

import coro

Owner = Literal["program", "course", "library"]

_CORO = os.path.dirname(coro.__file__)
# Ours, but shown and run as if the learner had written them.
_COURSE = (
    os.path.join(_CORO, "course", ""),
    os.path.join(_CORO, "observe", "schedules", "jobs.py"),
)
_MACHINERY = os.path.join(_CORO, "course", "checker", "")
_LIBRARIES = (
    "<frozen ",
    os.path.join(_CORO, ""),
    # Pyodide has the standard library in a zip, and `sysconfig` does not say so.
    os.path.join(os.path.dirname(contextlib.__file__), ""),
)
_INSTALLED = {"site-packages", "dist-packages"}
_claimed: list[str] = []


def claim(path: str) -> None:
    """Count this file or folder as the program's, even though it is installed."""
    _claimed.append(os.path.join(path, "") if os.path.isdir(path) else path)
    owner.cache_clear()
    is_shown.cache_clear()


@cache
def owner(filename: str) -> Owner:
    """Whether it is the learner's program, the course's examples, or a library."""
    if filename.startswith(tuple(_claimed)):
        return "program"
    if filename.startswith(_COURSE) and not filename.startswith(_MACHINERY):
        return "course"
    if filename.startswith(_LIBRARIES) or _INSTALLED & set(filename.split(os.sep)):
        return "library"
    return "program"


@cache
def is_shown(filename: str) -> bool:
    """Whether the file's code belongs in a stack or a traceback."""
    return owner(filename) != "library"
