"""The `coro` command.

JupyterLab and nbconvert are slow to import, so only the commands that use them do.
"""

import argparse
import io
import logging
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from coro.commands.material import copy_course, lessons
from coro.observe.trace import count


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="coro",
        description="Learn how coroutines work by building a scheduler in Jupyter.",
        epilog="New here? Run: coro start",
    )
    parser.add_argument(
        "--version", action="version", version=f"coro {version('coro-course')}"
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    start = commands.add_parser(
        "start",
        allow_abbrev=False,
        usage="coro start [DIR] [JupyterLab's options]",
        help="copy the lessons to a folder and open the first in JupyterLab",
        description="Copy the lessons that DIR lacks, and open the first in "
        "JupyterLab. Your work in DIR is never overwritten.",
        epilog="Other options, such as --port=9000 or --no-browser, go to JupyterLab.",
    )
    start.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        default="my-course",
        help="default: my-course",
    )

    copy = commands.add_parser(
        "copy",
        help="only copy the lessons",
        description="Copy the lessons that DIR lacks. No file is ever overwritten.",
    )
    copy.add_argument("folder", metavar="DIR", help="made if it does not exist")
    copy.add_argument(
        "--solutions", action="store_true", help="fill in the answers to the exercises"
    )

    site = commands.add_parser(
        "export",
        help="write the course as a site that needs no install",
        description="Run the lessons and write them to DIR as web pages that work "
        "with no network. Only pages from an earlier export are replaced.",
    )
    site.add_argument("folder", metavar="DIR", help="made if it does not exist")
    return parser


def join_values(words: Sequence[str]) -> list[str]:
    """Turn `--port 9000` into `--port=9000`, so that 9000 is not taken for DIR."""
    from jupyterlab.labapp import LabApp

    joined: list[str] = []
    for word in words:
        last = joined[-1] if joined else ""
        is_flag = last.lstrip("-") in {*LabApp.flags, "", "h", "help"}
        if last.startswith("-") and "=" not in last and not is_flag and word[:1] != "-":
            joined[-1] = f"{last}={word}"
        else:
            joined.append(word)
    return joined


def copy_to(folder: Path, *, solutions: bool = False) -> None:
    written, kept = copy_course(folder, solutions=solutions)
    if written:
        kind = "solved lesson" if solutions else "lesson"
        print(f"Copied {count(written, kind)} to {folder}.", flush=True)
    if kept:
        print(
            f"Left {count(kept, 'lesson')} already in {folder} untouched.", flush=True
        )
    if kept and solutions:
        print("To have every lesson solved, copy them to a new folder.")


def export_to(folder: Path) -> int:
    from coro.commands.site import ExportError, export

    try:
        export(folder, report=lambda line: print(line, flush=True))
    except ExportError as error:
        return fail(str(error))
    return 0


def open_lab(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    first = next(iter(lessons()))
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{first}",
            "--ServerApp.kernel_spec_manager_class=coro.commands.execute.OwnKernel",
            *options,
        ]
    )


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A folder's name may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    parser = make_parser()
    if words[:1] == ["start"]:
        arguments, options = parser.parse_known_args(join_values(words))
        if stray := [word for word in options if not word.startswith("-")]:
            parser.error(f"start takes one folder, but also got {stray[0]!r}")
    else:
        arguments = parser.parse_args(words)
    if arguments.command is None:
        parser.print_help()
        return 0

    folder = Path(arguments.folder).expanduser()
    try:
        if arguments.command == "export":
            return export_to(folder)
        copy_to(folder, solutions=getattr(arguments, "solutions", False))
    except FileExistsError as error:
        return fail(f"{error.filename} is a file, not a folder. Choose another folder.")
    except OSError as error:
        return fail(
            f"cannot write to {folder}: {error.strerror}. Choose another folder."
        )
    except KeyboardInterrupt:
        # On exit asyncio would report the abandoned cell, with a traceback.
        logging.getLogger("asyncio").disabled = True
        return fail("interrupted.", status=130)
    if arguments.command == "start":
        open_lab(folder, options)
    return 0


def fail(message: str, status: int = 1) -> int:
    print(f"coro: {message}", file=sys.stderr)
    return status
