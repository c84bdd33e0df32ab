"""Running a notebook's cells as a kernel would, within limits."""

import __future__

import ast
import asyncio
import inspect
import linecache
import threading
from collections.abc import Callable
from math import inf
from types import ModuleType
from typing import Any, Literal, NamedTuple

import psutil

from coro.commands.report.recheck.intact import Intact
from coro.commands.report.recheck.job import FULL, GREEDY, NOTEBOOK_SECONDS, Cell, Job
from coro.commands.report.recheck.plan import Statement, Step
from coro.course.checker.guard.isolation import Output, isolated, tried
from coro.course.checker.guard.limits import Guard
from coro.course.checker.guard.unattended import NobodyThere
from coro.course.checker.quoting import plain

_BUSY = "was still busy or waiting after some seconds, so it was stopped"


class Stop(NamedTuple):
    """Why a cell did not run to its end."""

    why: str
    # "recheck": the student's kernel may have had the file, the module or the time.
    cause: Literal["syntax", "error", "recheck"]


class Kernel:
    def __init__(self, job: Job, begin: Callable[..., None], intact: Intact) -> None:
        self.job, self.begin, self.intact = job, begin, intact
        self.main = ModuleType(job.module)
        self.names: dict[str, Any] = vars(self.main)
        self.names.update(get_ipython=self.shell, display=lambda *_, **__: None)
        self.loop = asyncio.new_event_loop()
        self.stops: dict[int, Stop] = {}  # by the position of a cell
        self.unset: set[str] = set()  # names whose statement did not run to its end
        self.spent = 0.0
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

    def run_cell(self, step: Step) -> set[str]:
        """Gives the names that it set. As in a kernel, the first error ends it."""
        cell, given, lines = step.cell, set[str](), step.text.splitlines(True)
        linecache.cache[cell.filename] = len(step.text), None, lines, cell.filename
        stop = self.not_python(step.error) if step.error else None
        for statement in step.statements:
            # Only parts of the lesson's own cells run, so their errors may be ours.
            trouble = (
                stop if stop and cell.is_students else self.attempt(statement, cell)
            )
            stop = stop or trouble
            if not trouble:
                given |= statement.gives
                self.unset -= statement.gives
            elif not (statement.imports and statement.gives <= self.names.keys()):
                self.unset |= statement.gives
        self.stops.pop(cell.position, None)
        if stop:
            self.stops[cell.position] = stop
        return given

    def not_python(self, error: Exception) -> Stop:
        why = f"is not Python ({described(error)})"
        return Stop(why, "recheck" if self.job.is_newer else "syntax")

    def attempt(self, statement: Statement, cell: Cell) -> Stop | None:
        id = f"{cell.position} {statement.node.lineno} {statement.node.col_offset}"
        if id in self.job.progress.skipped:
            return Stop("was stopped", "recheck")
        if self.spent > NOTEBOOK_SECONDS and not statement.only_defines:
            return Stop("was not run to its end, since the time ran out", "recheck")
        self.begin(id, str(cell), 2 * self.job.seconds)
        stop = self.run_statement(statement.node, cell)
        if psutil.Process().memory_info().rss > 0.75 * self.job.memory:
            # If we went on, an answer would be blamed for the last of the memory.
            self.job.progress.skip(GREEDY)
            self.begin(FULL)
            threading.Event().wait()
        if self.intact.restore():
            self.job.progress.note(str(cell), "changes the checker, which is undone")
        return stop

    def run_statement(self, node: ast.stmt, cell: Cell) -> Stop | None:
        try:
            code = compile(ast.Module([node], []), cell.filename, "exec", self.flags)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as mistake:
            return self.not_python(mistake)
        # In a kernel, this import holds for all that runs after it.
        self.flags |= code.co_flags & __future__.annotations.compiler_flag

        # A kernel's loop is running during every cell, which `asyncio.run` refuses.
        async def in_the_loop() -> None:
            value = eval(code, self.names)
            if code.co_flags & inspect.CO_COROUTINE:
                await value

        def run() -> None:
            try:
                self.loop.run_until_complete(in_the_loop())
            except (SystemExit, KeyboardInterrupt):
                self.loop = asyncio.new_event_loop()  # Its tasks may never end.
                raise

        guard, error = Guard(inf, self.job.seconds), None
        try:
            with isolated(Output()):
                error = guard.run(run)
        except KeyboardInterrupt as interrupt:
            error = interrupt
        self.spent += guard.seconds
        if guard.exceeded:
            why = GREEDY if guard.exceeded == "memory" else _BUSY
            self.job.progress.skip(why)
            return Stop(why, "recheck")
        if isinstance(error, NobodyThere):
            return Stop("waits for the keyboard, so it was stopped", "recheck")
        if isinstance(error, SystemExit):
            return Stop("tries to end Python, so it was stopped", "error")
        if error is None:
            return None
        is_ours = isinstance(error, ImportError | OSError)
        return Stop(f"raises {described(error)}", "recheck" if is_ours else "error")

    def shell(self) -> Any:
        """IPython takes long to load, and only a magic needs it."""
        from IPython.core.interactiveshell import InteractiveShell

        return InteractiveShell.instance(user_module=self.main, user_ns=self.names)


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {plain(tried(lambda: str(error)) or '', 100)}"
