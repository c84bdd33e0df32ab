"""`%%stepper`: run a cell as a script, and show its stepper."""

import ast
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from traceback import format_exception_only
from types import CodeType
from typing import Any

from IPython.core.autocall import ExitAutocall
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from coro.aio.running.interrupts import uninterrupted
from coro.aio.running.recording import Run
from coro.aio.running.scripts import run_script
from coro.observe.messages import say
from coro.views.scripts import presented, troubles
from coro.views.stepper.recorded import Stepper

OPTIONS = re.compile(r"(?:--max-steps[ =]+([1-9](?:_?[0-9])*))?")


def load_ipython_extension(shell: InteractiveShell) -> None:
    def stepper(line: str, cell: str) -> None:
        """Run this cell as a script, and step through its asyncio tasks.

        Start it with `asyncio.run(main())`, or with `await main()`. It can use the
        notebook's names, and those that it sets are put back afterwards.

        `%%stepper --max-steps N` stops it after N steps, and not after 10,000.
        """
        __tracebackhide__ = True
        if (error := _step(shell, line, cell)) is not None:
            raise error  # so that the cell fails, and Run All goes no further

    def misplaced(line: str) -> None:
        raise UsageError(
            say(
                "`%%stepper` must be the very first line of its cell. Move what is "
                "above it, comments too, to below it."
            )
        )

    shell.register_magic_function(stepper, "cell")
    # On a later line, IPython takes `%%stepper` for a line magic of this name.
    shell.register_magic_function(misplaced, "line", "%stepper")


def _step(shell: InteractiveShell, line: str, cell: str) -> BaseException | None:
    """Show the cell's stepper, and give the error with which it ended."""
    if not (options := OPTIONS.fullmatch(line.partition("#")[0].strip())):
        raise UsageError(
            say(
                "%%stepper takes only a limit, as in `%%stepper --max-steps 50000`, "
                "but got `{line}`. The code goes on the lines below it.",
                line=line,
            )
        )
    try:
        code = _compiled(shell, line, cell)
    except SyntaxError as mistake:
        mistake.filename = "cell"  # raised as it is, it would come under our frames
        told = "".join(format_exception_only(mistake)).rstrip()
        return UsageError(
            say("The cell did not compile, so nothing ran.\n{error}", error=told)
        )
    names = shell.user_global_ns
    with uninterrupted():
        with _as_a_script(names):
            run = run_script(code, names, int(options[1] or 10_000))
        _show(run)
    if not isinstance(run.escaped, SystemExit):
        return run.escaped
    if status := run.escaped.code:
        return UsageError(
            say("The script ended with `sys.exit({status!r})`.", status=status)
        )
    return None


def _show(run: Run) -> None:
    trace, lines = presented(run, "%%stepper")
    # The stepper's banners tell of these too, but a hang needs its answer at once.
    if trace.signal or not trace.steps:
        lines += troubles(trace)
    sys.stdout.flush()  # so that the script has the first word
    for text in lines:
        print(text, file=sys.stderr, flush=True)
    if trace.steps:
        display(Stepper(trace))


def _compiled(shell: InteractiveShell, line: str, cell: str) -> CodeType:
    """With the line of `%%stepper` counted, as the editor counts it."""
    # As a comment, since IPython parses the text in order to draw a traceback.
    text = f"# %%stepper {line}".rstrip() + f"\n{cell}"
    number = getattr(shell.displayhook.exec_result, "execution_count", None)
    name = shell.compile.cache(text, number or 0)
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    code: CodeType = compile(text, name, "exec", flags, dont_inherit=True)
    return code


@contextmanager
def _as_a_script(names: dict[str, Any]) -> Iterator[None]:
    """Lend the cell the notebook's own names, and then put the kernel back as it was.

    With a copy of them, it and the functions of other cells would each have their own
    value of a global variable.
    """
    with ExitStack() as undo:
        undo.callback(_put_back, names, dict(names))
        undo.enter_context(chdir(os.curdir))
        for name in "argv", "path", "stdin", "stdout", "stderr":
            undo.callback(setattr, sys, name, getattr(sys, name))
        for number in signal.valid_signals():
            undo.callback(_restore_handler, number, signal.getsignal(number))
        # The kernel's arguments would upset argparse, and its `exit` ends the kernel.
        sys.argv, sys.path = ["cell"], list(sys.path)
        for name in "exit", "quit":
            if isinstance(names.get(name), ExitAutocall):
                names[name] = sys.exit
        yield


def _put_back(names: dict[str, Any], earlier: dict[str, Any]) -> None:
    for name in names.keys() - earlier.keys():
        del names[name]
    names.update(earlier)


def _restore_handler(number: int, handler: Any) -> None:
    if handler is not None and signal.getsignal(number) != handler:
        signal.signal(number, handler)
