"""`coro trace`: run a script as `python` would, and write its stepper as a page."""

import argparse
import builtins
import linecache
import os
import signal
import sys
from contextlib import redirect_stderr, suppress
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from coro.commands.errors import CommandError, warn

SUMMARY = "run an asyncio script, and write its stepper as a page"


def main(words: list[str]) -> int:
    options = _parse(words)

    from coro.aio.running.interrupts import uninterrupted
    from coro.aio.running.scripts import run_script
    from coro.commands import trace_page
    from coro.views.scripts import presented, troubles

    page = trace_page.place_for(options.output)
    name = options.argv[0]
    try:
        code = name if options.module else _compiled(name)
    except SyntaxError as mistake:
        sys.excepthook(type(mistake), mistake.with_traceback(None), None)
        raise CommandError("the script did not compile, so nothing ran.") from None

    process, terminal = os.getpid(), sys.stderr
    folder = os.getcwd() if options.module else os.path.dirname(os.path.realpath(name))
    _claim(code, options.own, folder)
    names = _become_main(code, options.argv, folder)
    with uninterrupted(), uninterrupted(signal.SIGTERM):
        run = run_script(code, names, options.max_steps, owns_process=True)
        if os.getpid() != process:  # the script forked, and its parent writes the page
            return _end(run.escaped)
        trace, lines = presented(run, "coro trace")
        try:
            page = trace_page.write(trace, page)
        finally:
            status = _end(run.escaped)
        written = (
            f"wrote {page}. It holds the program's code, prints and local variables, "
            "so look for secrets before you share it."
        )
        # The script may have replaced the stream, or closed it.
        with redirect_stderr(terminal), suppress(ValueError):
            for line in *troubles(trace), *lines, written:
                warn(line)
    return status or int(run.stopped)


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="coro trace",
        usage="%(prog)s [OPTIONS] (SCRIPT | -m MODULE) [ARGS ...]",
        description="Run SCRIPT as python would, and write a page that steps through "
        "its asyncio tasks. It is written after an error or a deadlock too. If the "
        "script is stuck, press Ctrl+C to see what each task waits for.",
    )
    parser.add_argument(
        "-o",
        "--output",
        default="run.html",
        metavar="PAGE",
        help="the page to write (default: %(default)s)",
    )
    parser.add_argument(
        "--max-steps",
        type=int,
        metavar="N",
        help="stop the script after this many steps (default: let it run, and keep its "
        "latest steps)",
    )
    parser.add_argument(
        "-m", dest="module", action="store_true", help="run a module, as python -m does"
    )
    parser.add_argument(
        "--own",
        action="append",
        metavar="PACKAGE",
        help="show this installed package's code as yours (default: that of -m)",
    )
    parser.add_argument(
        "argv",
        nargs=argparse.REMAINDER,
        metavar="SCRIPT [ARGS ...]",
        help="all that follows SCRIPT is the script's own",
    )
    options = parser.parse_args(words)
    if options.argv[:1] == ["--"]:
        del options.argv[0]
    if not options.argv:
        parser.error("name the SCRIPT or the MODULE to run")
    if options.max_steps is not None and options.max_steps < 1:
        parser.error(f"--max-steps must be at least 1, not {options.max_steps}")
    return options


def _compiled(script: str) -> CodeType:
    if script.endswith(".ipynb"):
        raise CommandError(
            f"{script} is a notebook. In it, run `%load_ext coro`, and start a cell "
            "with `%%stepper`."
        )
    path = str(Path(script).absolute())
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise CommandError(f"cannot read {script}: {error.strerror}.") from error
    if b"\0" in source:
        raise CommandError(f"{script} is not Python source. Is it saved as UTF-16?")
    code = compile(source, path, "exec", dont_inherit=True)
    linecache.getlines(path)  # now, since it may be edited while it runs
    return code


def _claim(code: CodeType | str, packages: list[str] | None, folder: str) -> None:
    """Have the user's own code shown, even where it lies among the libraries."""
    from coro.observe.frames.ownership import claim

    module = [code] if isinstance(code, str) else []
    for name in *module, *(packages or ()):
        top = name.partition(".")[0]  # to find more than this would run its code
        spec = PathFinder.find_spec(top, [folder])
        if spec is None or spec.origin is None:  # a bare folder yields to a package
            spec = (top.isidentifier() and top != "__main__" and find_spec(top)) or spec
        if not spec:
            raise CommandError(f"there is no module named {name!r} in this Python.")
        if name in (packages or module) and top not in (
            *sys.stdlib_module_names,
            "coro",
        ):
            for path in spec.submodule_search_locations or [spec.origin or top]:
                claim(path)
    if not isinstance(code, str):
        claim(code.co_filename)


def _become_main(code: CodeType | str, argv: list[str], folder: str) -> dict[str, Any]:
    """Give the process to the script for good: its threads and `atexit` outlast us."""
    module = ModuleType("__main__")
    vars(module).update(__builtins__=builtins)
    if not isinstance(code, str):
        path = code.co_filename
        loader = SourceFileLoader("__main__", path)
        vars(module).update(__file__=path, __cached__=None, __loader__=loader)
    # By the second name, multiprocessing finds the classes of a worker's results.
    sys.modules["__main__"] = sys.modules["__mp_main__"] = module
    sys.argv = argv
    if not sys.flags.safe_path:
        sys.path[0] = folder
        _forget_namesakes(folder)
    return vars(module)


def _forget_namesakes(folder: str) -> None:
    """Let the script import its own `parser.py`, though we have loaded another."""
    hidden = set()
    for name, module in list(sys.modules.items()):
        ours = getattr(module, "__spec__", None)
        if ours and ours.has_location and "." not in name:
            theirs = PathFinder.find_spec(name, [folder])
            if theirs and theirs.origin not in (None, ours.origin):
                hidden.add(name)
    for name in [name for name in sys.modules if name.partition(".")[0] in hidden]:
        del sys.modules[name]


def _end(error: BaseException | None) -> int:
    """Say what Python says at the end of a script, and give its exit status."""
    if error is None:
        return 0
    if not isinstance(error, SystemExit):
        sys.excepthook(type(error), error, error.__traceback__)
        return 130 if isinstance(error, KeyboardInterrupt) else 1
    if error.code is None or isinstance(error.code, int):
        return error.code or 0
    print(error.code, file=sys.stderr)
    return 1
