"""The files that `coro update` writes, in an order that a kill cannot spoil.

Each file is kept, then replaced at once. A lesson's stamp is part of it, so whatever a
killed run has left undone, the next one finds and does.
"""

import os
import sqlite3
import warnings
from contextlib import suppress
from functools import cached_property
from itertools import count as numbers
from pathlib import Path

import nbformat
from jupyter_core.paths import jupyter_data_dir
from nbformat.sign import NotebookNotary

from coro.commands import layout
from coro.commands.errors import CommandError, warn
from coro.commands.folders import quoted, write_whole, writing_to
from coro.commands.material import Course
from coro.commands.survey import Held, Survey
from coro.commands.writers import only_update_of, refuse_if_served
from coro.course.updating import BACKUPS
from coro.course.updating.edition import digest, is_later
from coro.course.updating.merge import merge
from coro.course.work.saved import Unreadable, parse
from coro.languages import speaking
from coro.observe.messages import english

_IN_USE = "was changed just now by another program. Close it, and run this again."


def update(
    folder: Path,
    source: Course,
    solutions: bool,
    language: str | None,
    *,
    tabs_closed: bool = False,
) -> int:
    """The exit status is 1 if some file had to be left as it was."""
    no_lessons = CommandError(
        f"there are no lessons in {folder}. Name your copy, or make one with: "
        f"coro copy {quoted(folder)}"
    )
    if not folder.is_dir():
        raise no_lessons
    if folder.resolve() == (layout.ROOT / "notebooks").resolve():
        raise CommandError(f"{folder} is the course itself. Name your copy of it.")
    with only_update_of(folder), writing_to(folder):
        survey = Survey(folder, source, language)
        if not (survey.held or survey.unreadable):
            raise no_lessons
        solving = solutions or survey.is_solved()
        lessons, files = [*survey.old_lessons(solving=solving)], survey.old_files()
        if (lessons or files) and not tabs_closed:
            refuse_if_served(folder)

        run = _Run(survey)
        run.name_what_is_left()
        run.renew_files(files)
        added, new = survey.add_missing(solving=solving)
        run.say_of("Added", added)
        run.said += [f"{name}: new" for name in new]
        for held, course in lessons:
            run.renew_lesson(held, course)
        survey.write_ledger()
    if "backups" in vars(run):
        run.said.append(f"The old files are in {run.backups}.")
    elif not (run.said or run.faults):
        run.said.append(f"The lessons in {folder} are up to date.")
    # Nothing is printed before the end, so that a closed pipe stops no update.
    for line in run.said:
        print(line, flush=True)
    return int(run.faults > 0)


class _Run:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.folder = survey, survey.folder
        self.said: list[str] = []
        self.faults = len(survey.unreadable)

    @cached_property
    def backups(self) -> Path:
        """A new folder for each run, so that no backup is ever replaced."""
        folders = (self.folder / BACKUPS / str(number) for number in numbers(1))
        folder = next(each for each in folders if not os.path.lexists(each))
        folder.mkdir(parents=True)
        return folder

    def leave(self, message: str) -> None:
        warn(message)
        self.faults += 1

    def say_of(self, verb: str, names: list[str]) -> None:
        if names:
            more = f" and {len(names) - 3} more files" if len(names) > 4 else ""
            self.said.append(f"{verb} {', '.join(names[:3] if more else names)}{more}.")

    def name_what_is_left(self) -> None:
        self.survey.name_unreadable()
        version = self.survey.source.version
        ahead = [
            held.path.name
            for held in self.survey.held
            if held.handed and is_later(held.handed.course, version)
        ]
        if ahead:
            which = ahead[0] if len(ahead) == 1 else f"{len(ahead)} lessons"
            self.leave(
                f"{which} came from a newer course than this one ({version}), "
                "and will not be made older. Install the newer course."
            )

    def renew_files(self, files: dict[str, bytes]) -> None:
        renewed = []
        for name, content in files.items():
            path = self.folder / name
            if is_edited := self.survey.is_edited(name):
                path = path.with_stem(f"{path.stem}.new")
            if not path.exists():
                write_whole(path, content)
            elif not self.replace(path, path.read_bytes(), content):
                continue
            self.survey.ledger["files"][name] = digest(content)
            if is_edited:
                kept = f"{name}: kept, since you changed it."
                self.said.append(f"{kept} The new one is {path.name}")
            else:
                renewed.append(name)
        self.say_of("Renewed", renewed)

    def renew_lesson(self, held: Held, course: Course) -> None:
        try:
            old = held.path.read_bytes()
            notebook = parse(old)  # as it is now, which is what the backup will hold
        except (OSError, Unreadable):
            return self.leave(f"{held.path} {_IN_USE}")
        lesson = parse(course.lesson_file(held.lesson))
        with speaking(course.language):
            merged, summary = merge(notebook, lesson, held.handed)
        _pass_trust_on(old, merged)
        if self.replace(held.path, old, merged):
            self.survey.ledger["lessons"][held.lesson] = lesson["metadata"]["coro"]
            self.said.append(f"{held.path.name}: {english(summary)}")

    def replace(self, path: Path, old: bytes, new: bytes) -> bool:
        write_whole(self.backups / path.relative_to(self.folder), old)
        try:
            if path.read_bytes() != old:
                self.leave(f"{path} {_IN_USE}")
                return False
            write_whole(path.resolve(), new, like=path)
        except (PermissionError, FileNotFoundError) as error:
            self.leave(f"{path} cannot be replaced ({error.strerror}).")
            return False
        return True


def _pass_trust_on(old: bytes, new: bytes) -> None:
    """JupyterLab shows saved steppers only in a notebook whose signature it knows."""
    if not os.path.isdir(jupyter_data_dir()):
        return  # nothing was ever trusted, and the notary would complain
    # What Jupyter cannot read, or look up, it does not trust.
    faults = (OSError, ValueError, LookupError, TypeError, AttributeError)
    with (
        suppress(*faults, sqlite3.Error, nbformat.ValidationError),
        warnings.catch_warnings(action="ignore"),
    ):
        notary = NotebookNotary(data_dir=jupyter_data_dir())
        try:
            if notary.check_signature(nbformat.reads(old.decode(), as_version=4)):
                notary.sign(nbformat.reads(new.decode(), as_version=4))
        finally:
            notary.store.close()
