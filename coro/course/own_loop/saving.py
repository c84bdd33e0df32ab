"""From the classes in a notebook's cells to a file, and back to a class."""

import ast
import inspect
import linecache
from itertools import groupby
from pathlib import Path
from typing import Any

from coro.course.own_loop.stages import STAGES, first_failure, passes
from coro.course.work.statements import Statement, statements_in
from coro.observe.messages import say

IMPORTS = """\
import asyncio
import selectors
import time
from collections import deque
from heapq import heappop, heappush
from itertools import count"""


def save_loop(loop_class: type, filename: str) -> None:
    """Write a class and its base classes to a new file. No file is ever replaced."""
    if not passes(STAGES[-1], loop_class):
        return
    text = source_of(loop_class)
    try:
        failure = first_failure(loop_in(text, filename))
        problem = "" if failure is None else failure.message
    except NameError as error:
        problem = f"NameError: {error}"
    if problem:
        advice = say(
            "Nothing was saved: your loop works here, but not alone in a file.\n"
            "Does it use a name from another cell? Import or define that name in the "
            "cell of the class that uses it."
        )
        print(f"{advice}\n\n{problem}")
        return
    path = Path(filename)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        if path.read_text("utf-8", errors="replace") != text:
            advice = say(
                "{file} exists and differs from your cells, so it is left as it is.\n"
                "To save again, first rename or delete that file.",
                file=filename,
            )
            print(advice)
            return
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    length = sum(not line.startswith("#") for line in lines)
    print(
        say("{file} holds your event loop: {n} lines of code.", file=filename, n=length)
    )


def loop_in(text: str, filename: str) -> Any:
    """The class `Loop` that the text defines."""
    linecache.cache[filename] = (len(text), None, text.splitlines(True), filename)
    names: dict[str, Any] = {"__name__": Path(filename).stem}
    exec(compile(text, filename, "exec"), names)
    if "Loop" not in names:
        raise NameError(f"{filename} defines no class called Loop")
    return names["Loop"]


def source_of(loop_class: type) -> str:
    # A class does not know which cell it came from, but its methods do.
    cells = dict.fromkeys(
        method.__code__.co_filename
        for each in reversed(loop_class.__mro__)
        if each.__module__ == loop_class.__module__
        for method in vars(each).values()
        if inspect.isfunction(method)
    )
    code = statements_in("".join(linecache.getlines(cell)) for cell in cells)
    # Statements that share a line have the same text.
    parts = [text.rstrip() for text, _ in groupby(s.text for s in code if _is_kept(s))]
    return "\n\n\n".join([IMPORTS, *parts]) + "\n"


def _is_kept(statement: Statement) -> bool:
    """Imports, definitions and constants are, and the lines that try them are not."""
    node = statement.node
    calls = any(isinstance(inner, ast.Call) for inner in ast.walk(node))
    return statement.only_defines or (isinstance(node, ast.Assign) and not calls)
