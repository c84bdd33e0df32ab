"""Recording a whole script, which starts its own loop: a file's text, or a cell's."""

import asyncio
import os
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from types import CodeType, TracebackType
from typing import Any

import coro
from coro.aio import private
from coro.aio.running.interrupts import terminable
from coro.aio.running.loop import WatchedLoop
from coro.aio.running.recording import Run, run_program
from coro.observe.frames.ownership import is_shown

KEPT, MOST_KEPT = 10_000, 50_000  # of the latest steps: with no limit, and with one

_PACKAGE = os.path.dirname(coro.__file__)
_RECORDER = tuple(os.path.join(_PACKAGE, layer, "") for layer in ("aio", "observe"))


def run_script(
    code: CodeType | str,
    namespace: dict[str, Any],
    max_steps: int | None,
    *,
    owns_process: bool = False,
) -> Run:
    """Run code as `exec` would, or a module as `python -m` would. Prints are shown too.

    Code that awaits at its top level is run by `asyncio.run`, as the main task.
    The exception that escapes has no frame of ours.
    """
    run_module = vars(runpy)["_run_module_as_main"]  # which `python -m` itself calls

    def program() -> None:
        with terminable() if owns_process else nullcontext():
            if isinstance(code, str):
                run_module(code)
            elif result := eval(code, namespace):
                result.__name__ = "cell"  # only a cell gives a coroutine
                asyncio.run(result)

    keep = min(max_steps or KEPT, MOST_KEPT)
    with _noticing_other_loops() as unseen:
        run = run_program(program, None, max_steps or sys.maxsize, show=True, keep=keep)
    error = run.escaped
    if run.stopped and isinstance(error, asyncio.CancelledError):
        error = None  # it came from us
    if error is not None:
        # Where asyncio happened to be at an interrupt says nothing of the script.
        if brief := isinstance(error, KeyboardInterrupt):
            error.__suppress_context__ = True
        first = run_module.__code__ if isinstance(code, str) else code
        error.__traceback__ = _scripts_part(error.__traceback__, first, brief)
    return run._replace(escaped=error, unseen=tuple(unseen))


@contextmanager
def _noticing_other_loops() -> Iterator[dict[str, None]]:
    """Any library's loop, as it starts, asks Python to tell it of async generators."""
    packages: dict[str, None] = {}
    original, outer = sys.set_asyncgen_hooks, sys.get_asyncgen_hooks().firstiter

    def set_hooks(*hooks: Any, **named: Any) -> None:
        hook = hooks[0] if hooks else named.get("firstiter")
        asker = getattr(hook, "__self__", hook)
        if hook not in (None, outer) and not isinstance(asker, WatchedLoop):
            package = getattr(asker, "__module__", "").partition(".")[0]
            is_asyncios = isinstance(asker, asyncio.BaseEventLoop)
            packages["asyncio" if is_asyncios else package] = None
        original(*hooks, **named)

    with private.replaced(sys, "set_asyncgen_hooks", set_hooks):
        yield packages


def _scripts_part(
    link: TracebackType | None, code: CodeType, brief: bool
) -> TracebackType | None:
    """A traceback from the script's first frame on, without the recorder's frames.

    A `brief` one has no library's either.
    """
    kept: list[TracebackType] = []
    while link is not None:
        running = link.tb_frame.f_code
        file = running.co_filename
        wanted = is_shown(file) if brief else not file.startswith(_RECORDER)
        if running is code or (kept and wanted):
            kept.append(link)
        link = link.tb_next
    for outer in reversed(kept):
        outer.tb_next, link = link, outer
    return link
