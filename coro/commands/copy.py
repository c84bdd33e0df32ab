"""`coro copy`: write the files that a learner's folder lacks."""

import argparse
import codecs
import os
from pathlib import Path
from typing import TYPE_CHECKING

from coro.commands.errors import CommandError, warn
from coro.commands.folders import folder_named, quoted, write_whole, writing_to
from coro.languages import LANGUAGES

if TYPE_CHECKING:
    from coro.commands.survey import Survey

SUMMARY = "only copy the lessons"
LEFT = (
    "It is left as it is. To get a fresh one, move it to another folder and run this "
    "command again."
)


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="coro copy",
        description="Copy the lessons that DIR lacks. No file is ever overwritten.",
    )
    parser.add_argument("folder", metavar="DIR", help="made if it does not exist")
    add_edition_options(parser)
    arguments = parser.parse_args(words)
    folder = folder_named(arguments.folder)
    copy_to(folder, solutions=arguments.solutions, language=arguments.language)
    return 0


def add_edition_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--solutions", action="store_true", help="fill in the answers to the exercises"
    )
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        help="zh is Simplified Chinese; a copy remembers its language",
    )


class OtherLanguage(CommandError):
    """The folder has its lessons in another language than was asked for."""


def copy_to(folder: Path, *, solutions: bool, language: str | None = None) -> None:
    from coro.commands.material import read_course
    from coro.commands.survey import Survey
    from coro.observe.messages import counted

    course = read_course(solutions=solutions)
    with writing_to(folder):
        survey = Survey(folder, course)
        if survey.held and language not in (None, survey.language()):
            raise OtherLanguage(
                f"{folder} is in another language. To change it and keep your work, "
                f"run: coro update {quoted(folder)} --language {language}"
            )
        course = survey.course = course.in_language(language or survey.language())
        for name, content in {**course.others(), **course.lessons}.items():
            path = folder / name
            if content and os.path.lexists(path) and (fault := _damage(path, survey)):
                warn(f"{path} {fault}. {LEFT}")
        missing = survey.missing()
        for name, content in missing.items():
            write_whole(folder / name, content)
        (Survey(folder, course) if missing else survey).write_ledger()
    written = len(missing.keys() & course.lessons)
    kept = len(course.lessons) - written
    if written:
        kind = "solved lesson" if solutions else "lesson"
        lessons = counted("{n:,} {kind}", "{n:,} {kind}s", written, kind=kind)
        print(f"Copied {lessons} to {folder}.", flush=True)
    if kept:
        lessons = counted("{n:,} lesson", "{n:,} lessons", kept)
        print(f"Left {lessons} already in {folder} untouched.", flush=True)
    for held in survey.held:
        if not os.path.lexists(folder / held.lesson):
            print(
                f"{held.path.name} is your {held.lesson}. To get a fresh one, move "
                "yours to another folder.",
                flush=True,
            )
    if kept and solutions:
        print("To have every lesson solved, copy them to a new folder.", flush=True)
    if survey.has_update():
        print(
            "There are newer lessons. To get them and keep your work, stop JupyterLab "
            f"and run: coro update {quoted(folder)}",
            flush=True,
        )


def _damage(path: Path, survey: "Survey") -> str | None:
    """Why a file of the learner's is of no use as it is, if that can be seen."""
    if path in survey.unreadable:
        return str(survey.unreadable[path])
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    boms = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    if path.suffix == ".ipynb" and start.startswith(boms):
        return "will not open in JupyterLab until it is saved as UTF-8 without a BOM"
    return None if start else "is empty"
