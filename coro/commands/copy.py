"""`coro copy`: write the files that a learner's folder lacks."""

import argparse
import codecs
from pathlib import Path
from typing import TYPE_CHECKING

from coro.commands.errors import CommandError, warn
from coro.commands.folders import folder_named, quoted, writing_to
from coro.languages import LANGUAGES
from coro.observe.messages import counted

if TYPE_CHECKING:
    from coro.commands.material import Course

SUMMARY = "only copy the lessons"
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="coro copy",
        description="Copy the lessons that DIR lacks. No file is ever overwritten.",
    )
    parser.add_argument("folder", metavar="DIR", help="made if it does not exist")
    add_edition_options(parser)
    arguments = parser.parse_args(words)

    from coro.commands.material import read_course

    folder = folder_named(arguments.folder)
    copy_to(folder, read_course(), arguments.solutions, arguments.language)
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


def copy_to(
    folder: Path, source: "Course", solutions: bool = False, language: str | None = None
) -> None:
    from coro.commands.survey import Survey

    with writing_to(folder):
        survey = Survey(folder, source, language)
        if survey.held and survey.language != survey.own_language:
            raise OtherLanguage(
                f"{folder} is in another language. To change it and keep your work, "
                f"run: coro update {quoted(folder)} --language {language}"
            )
        _, written = survey.add_missing(solving=solutions)
        survey.write_ledger()
    survey.name_unreadable()
    if written:
        kind = "solved lesson" if solutions else "lesson"
        lessons = counted("{n:,} {kind}", "{n:,} {kind}s", len(written), kind=kind)
        print(f"Copied {lessons} to {folder}.")
    if kept := len(source.lessons) - len(written):
        lessons = counted("{n:,} lesson", "{n:,} lessons", kept)
        print(f"Left {lessons} already in {folder} untouched.")
    for held in survey.held:
        if held.path.read_bytes().startswith(_BOMS):
            warn(
                f"{held.path} will not open in JupyterLab until it is saved as UTF-8 "
                "without a BOM."
            )
        if not (folder / held.lesson).exists():
            print(
                f"{held.path.name} is your {held.lesson}. To get a fresh one, move "
                "yours to another folder."
            )
    if kept and solutions:
        print("To have every lesson solved, copy them to a new folder.")
    if survey.old_files() or any(survey.old_lessons(solving=False)):
        print(
            "There are newer lessons. To get them and keep your work, stop JupyterLab "
            f"and run: coro update {quoted(folder)}"
        )
