"""Code that the course keeps as text, so that what it shows is what it runs."""

import linecache
from collections.abc import Mapping
from textwrap import dedent
from typing import Any


def tidy(text: str) -> str:
    """Undo the indentation and the blank ends of a triple-quoted string."""
    return dedent(text).strip("\n").rstrip()


def execute(code: str, title: str, given: Mapping[str, object]) -> dict[str, Any]:
    """Run `code` as a cell would run after `given` was defined; return its names."""
    filename = f"<{title}>"
    # Tracebacks and the recorder look for source lines here.
    linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
    names = {"__name__": "__main__", **given}
    exec(compile(code, filename, "exec"), names)
    return names
