"""The `coro` command, which hands its arguments to a verb.

A verb is a module in `VERBS`, with a `SUMMARY` and a `main(words)` that gives the exit
status or raises `CommandError`. So that help comes at once, it imports what is slow to
load only after it has parsed its arguments.
"""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from coro.commands import copy, export, handout, report, start, status, trace, update
from coro.commands.errors import CommandError, warn

VERBS = {
    "start": start,
    "status": status,
    "update": update,
    "copy": copy,
    "export": export,
    "handout": handout,
    "report": report,
    "trace": trace,
}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="coro",
        description="Learn how coroutines work by building a scheduler in Jupyter.",
        epilog="New here? Run: coro start",
    )
    parser.add_argument(
        "--version", action="version", version=f"coro {version('coro-course')}"
    )
    verbs = parser.add_subparsers(metavar="COMMAND")
    for name, verb in VERBS.items():
        verbs.add_parser(name, help=verb.SUMMARY)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    # Under `coro trace`, standard output is the script's own.
    if isinstance(sys.stdout, io.TextIOWrapper) and words[:1] != ["trace"]:
        # A folder's name may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    if not words or words[0] not in VERBS:
        parser = make_parser()
        parser.parse_args(words)
        parser.print_help()
        return 0
    try:
        return int(VERBS[words[0]].main(words[1:]))
    except CommandError as error:
        warn(str(error))
        return 1
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would try the pipe again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        # On exit asyncio would report the abandoned cell, with a traceback.
        logging.getLogger("asyncio").disabled = True
        warn("interrupted.")
        return 130
