"""The files that `coro update` writes, in an order that a kill cannot spoil.

Each file is kept, then replaced at once. A lesson's stamp is part of it, so whatever a
killed run has left undone, the next one finds and does.
"""

import os
import sqlite3
import warnings
from contextlib import suppress
from functools import cache, cached_property
from itertools import count as numbers
from pathlib import Path

import nbformat
from jupyter_core.paths import jupyter_data_dir
from nbformat.sign import NotebookNotary

from coro.commands import layout
from coro.commands.copy import LEFT
from coro.commands.errors import CommandError, warn
from coro.commands.folders import quoted, write_whole, writing_to
from coro.commands.material import Course, read_course
from coro.commands.survey import Held, Survey
from coro.commands.writers import only_update_of, refuse_if_served
from coro.course.updating import BACKUPS
from coro.course.updating.merge import merge
from coro.course.work.saved import Unreadable, parse
from coro.languages import speaking
from coro.observe.messages import english

_IN_USE = "was changed just now by another program. Close it, and run this again."


def update(
    folder: Path, *, solutions: bool, tabs_closed: bool, language: str | None = None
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
        survey = Survey(folder, read_course())
        if not (survey.held or survey.unreadable):
            raise no_lessons
        language = language or survey.language()
        survey.course = survey.course.in_language(language)
        solved = cache(lambda: read_course(solutions=True).in_language(language))
        if solutions or survey.is_solved():
            survey.course = solved()
        due = []
        for held in survey.held:
            course = solved() if held.handed and held.handed.solved else survey.course
            if held.is_behind(course):
                due.append((held, course))
        missing, old_files = survey.missing(), survey.old_files()
        if (due or old_files) and not tabs_closed:
            refuse_if_served(folder)

        run = _Run(survey)
        run.name_what_is_left()
        run.renew_files(old_files)
        run.add(missing)
        for held, course in due:
            run.renew_lesson(held, course)
        Survey(folder, survey.course).write_ledger(offered=run.offered)
    if "backups" in vars(run):
        print(f"The old files are in {run.backups}.")
    elif not (missing or run.faults):
        print(f"The lessons in {folder} are up to date.")
    return int(run.faults > 0)


class _Run:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.folder = survey, survey.folder
        self.offered: list[str] = []
        self.faults = 0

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

    def name_what_is_left(self) -> None:
        course = self.survey.course
        for path, cause in self.survey.unreadable.items():
            is_lesson = path.name in course.lessons
            self.leave(
                f"{path} {cause}. {LEFT if is_lesson else 'It is left as it is.'}"
            )
        ahead = [held for held in self.survey.held if held.is_ahead_of(course)]
        if ahead:
            which = ahead[0].path.name if len(ahead) == 1 else f"{len(ahead)} lessons"
            self.leave(
                f"{which} came from a newer course than this one ({course.version}), "
                "and will not be made older. Install the newer course."
            )

    def add(self, missing: dict[str, bytes]) -> None:
        for name, content in missing.items():
            write_whole(self.folder / name, content)
        lessons = [name for name in missing if name in self.survey.course.lessons]
        _say("Added", [name for name in missing if name not in lessons])
        for name in lessons:
            print(f"{name}: new")

    def renew_files(self, names: list[str]) -> None:
        others, renewed = self.survey.course.others(), []
        for name in names:
            path = self.folder / name
            is_edited = self.survey.is_edited(name)
            if is_edited:
                path = path.with_stem(f"{path.stem}.new")
            if not path.exists():
                write_whole(path, others[name])
            elif not self.replace(path, path.read_bytes(), others[name]):
                continue
            if is_edited:
                self.offered.append(name)
                print(f"{name}: kept, since you changed it. The new one is {path.name}")
            else:
                renewed.append(name)
        _say("Renewed", renewed)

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
            print(f"{held.path.name}: {english(summary)}", flush=True)

    def replace(self, path: Path, old: bytes, new: bytes) -> bool:
        write_whole(self.backups / path.relative_to(self.folder), old)
        try:
            if path.read_bytes() != old:
                self.leave(f"{path} {_IN_USE}")
                return False
            # With the old file's time, since `coro start` opens the last to be saved.
            write_whole(path.resolve(), new, like=path)
        except (PermissionError, FileNotFoundError) as error:
            self.leave(f"{path} cannot be replaced ({error.strerror}).")
            return False
        return True


def _say(verb: str, names: list[str]) -> None:
    if names:
        more = f" and {len(names) - 3} more files" if len(names) > 4 else ""
        print(f"{verb} {', '.join(names[:3] if more else names)}{more}.")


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
