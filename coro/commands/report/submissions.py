"""Whose each file is. Two files are one student's only if a platform says so."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from coro.commands.errors import CommandError
from coro.commands.report.files import CHECKPOINTS, File, in_folder, in_zip, opener
from coro.course.work.outline import lessons
from coro.course.work.saved import Unreadable

# Some browsers add .json or .txt to a notebook that they download.
NOTEBOOK = re.compile(r"(?i)\.ipynb(\.json|\.txt)?$")
OTHER_ARCHIVE = re.compile(r"(?i)\.(rar|7z|tar|tgz|tar\.\w+)$")
_ZIP = re.compile(r"(?i)\.zip$")
# No student would type these marks, which follow the platform's own id for them.
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r"(?i)(.+?)_(?:attempt|tentative|尝试)_\d{4}(?:-\d\d){5}")
# Canvas has no such mark: `hw_2025_20231234_Tom` looks like one of its names, which
# have the student in small letters, their id, and the id of the file.
CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_(?P<anonymous>[^\W_]+)|"
    r"(?P<name>[^\WA-Z]*?)_(?:LATE_)?(?P<id>\d+))"
    r"_(?:\d+_|(?:text|link)\.html$)"
)
_LESSON = re.compile("|".join(each.name for each in lessons()))
# One student's files often differ only in a copy's number, or from a date onwards.
_VARYING = re.compile(
    r"(?i) ?\(\d+\)$|[- ]+copy ?\d*$|_\d{4}(-\d\d){5}.*| - \w+\.? \d+, \d{4}.*"
)


@dataclass(frozen=True)
class Owner:
    name: str
    exact: str  # stands in for a name that two students have
    kin: str  # owners who share this may be one student


@dataclass
class Submission:
    owner: Owner
    files: list[File]


@contextmanager
def open_submissions(
    path: Path, *, canvas: bool
) -> Iterator[tuple[list[Submission], list[str]]]:
    """Each student's files, and the names of the files that are nobody's."""
    with ExitStack() as stack:
        try:
            files = [*in_folder(path)] if path.is_dir() else _unwrapped(path, stack)
        except OSError as error:
            raise CommandError(f"cannot read {path}: {error.strerror}.") from error
        except Unreadable as error:
            raise CommandError(f"{path} {error}.") from error
        submissions, strays = _sorted_out(files, canvas)
        if not submissions:
            raise CommandError(f"{path} has no student's folder, zip or notebook.")
        bare = [s for s in submissions if _LESSON.fullmatch(s.owner.name)]
        if len(bare) > max(1, len(submissions) - len(bare)):
            raise CommandError(
                f"{path} holds lessons under their own names, as one student's course "
                "does. Give a folder with a folder, zip or notebook for each student."
            )
        yield submissions, strays


def _unwrapped(path: Path, stack: ExitStack) -> list[File]:
    """The files in a zip of the whole class, without a folder that holds them all."""
    whole = File((), path.stat().st_size, opener(path))
    if not _ZIP.search(path.name):
        raise Unreadable("is not a folder or a zip. Put it in a folder, and give that")
    files = in_zip(whole, stack)
    tops = {file.parts[0] if file.parts[1:] or not file.open else "" for file in files}
    if len(tops) == 1 and "" not in tops and not _on_platform(tops.pop()):
        return [replace(file, parts=file.parts[1:]) for file in files if file.parts[1:]]
    return files


def _sorted_out(files: list[File], canvas: bool) -> tuple[list[Submission], list[str]]:
    owned: dict[Owner, list[File]] = {}
    strays = []
    for file in files:
        top, is_loose = file.parts[0], bool(file.open) and not file.parts[1:]
        if top == CHECKPOINTS:
            continue
        owner = _on_platform(top) or (_on_canvas(top) if canvas else None)
        if owner := owner or _named_by_hand(top, is_loose):
            owned.setdefault(owner, []).append(file)
        else:
            strays.append(top)
    return [Submission(*each) for each in owned.items()], strays


def _on_platform(top: str) -> Owner | None:
    if found := _MOODLE.match(top):
        exact = f"{found['name']} ({found['id']})"
        return Owner(found["name"], exact, exact)
    if (found := _BLACKBOARD.match(top)) and "_" in found[1]:
        # The assignment's title and the user's name can each hold an underscore.
        name = found[1].partition("_")[2] if found[1].count("_") == 1 else found[1]
        return Owner(name, found[1], name.casefold())
    return None


def _on_canvas(top: str) -> Owner | None:
    if not (found := CANVAS.match(top)):
        return None
    if found["anonymous"]:
        name = f"anon_{found['anonymous']}"
        return Owner(name, name, name)
    exact = f"{found['name']} ({found['id']})"
    return Owner(found["name"] or found["id"], exact, exact)


def _named_by_hand(top: str, is_loose: bool) -> Owner | None:
    """`ada/`, `ada.zip` and `ada_06_scheduler.ipynb` are each the work of some Ada."""
    stem = top
    if is_loose:
        kinds = (kind.search(top) for kind in (NOTEBOOK, _ZIP, OTHER_ARCHIVE))
        if not (suffix := next(filter(None, kinds), None)):
            return None
        stem = top[: suffix.start()]
    rest = _LESSON.sub("", stem).strip(" _-") if _LESSON.search(stem) else stem
    kin = _LESSON.sub("", _VARYING.sub("", stem)).strip(" _-").casefold()
    if found := CANVAS.match(top):
        kin = found["anonymous"] or f"{found['name']}_{found['id']}"
    is_name = is_loose and re.search(r"[^\W\d_]|\d{3}", kin)
    return Owner(rest if is_name else stem, top, kin)
