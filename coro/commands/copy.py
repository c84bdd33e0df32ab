"""`coro copy`: write the files that a learner's folder lacks."""

import argparse
import codecs
import json
import os
from pathlib import Path

from coro.commands.errors import warn
from coro.commands.folders import folder_named, write_whole, writing_to

SUMMARY = "only copy the lessons"


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="coro copy",
        description="Copy the lessons that DIR lacks. No file is ever overwritten.",
    )
    parser.add_argument("folder", metavar="DIR", help="made if it does not exist")
    add_solutions_option(parser)
    arguments = parser.parse_args(words)
    copy_to(folder_named(arguments.folder), solutions=arguments.solutions)
    return 0


def add_solutions_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--solutions", action="store_true", help="fill in the answers to the exercises"
    )


def copy_to(folder: Path, *, solutions: bool) -> None:
    from coro.commands.material import read_course
    from coro.observe.wording import count

    course = read_course(solutions=solutions)
    kept = 0
    with writing_to(folder):
        for name, content in course.contents().items():
            path = folder / name
            if not os.path.lexists(path):
                write_whole(path, content)
                continue
            kept += name in course.lessons
            if content and (fault := _damage(path)):
                warn(
                    f"{path} {fault}. It is left as it is. To get a fresh one, "
                    "rename it and run this command again."
                )
    if written := len(course.lessons) - kept:
        kind = "solved lesson" if solutions else "lesson"
        print(f"Copied {count(written, kind)} to {folder}.", flush=True)
    if kept:
        lessons = count(kept, "lesson")
        print(f"Left {lessons} already in {folder} untouched.", flush=True)
    if kept and solutions:
        print("To have every lesson solved, copy them to a new folder.", flush=True)


def _damage(path: Path) -> str | None:
    """Why a file of the learner's is of no use as it is, if that can be seen."""
    try:
        content = path.read_bytes()
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    if not content:
        return "is empty"
    if path.suffix != ".ipynb":
        return None
    if content.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "will not open in JupyterLab until it is saved as UTF-8 without a BOM"
    try:
        notebook = json.loads(content.decode())
    except ValueError as error:
        return f"is damaged ({error})"
    if not (isinstance(notebook, dict) and isinstance(notebook.get("cells"), list)):
        return "is damaged (it has no cells)"
    return None
