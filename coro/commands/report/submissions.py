"""Whose each file is. Two files are one student's only if a platform says so."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import yaml

from coro.commands.errors import CommandError
from coro.commands.report.files import CHECKPOINTS, File, in_folder, in_zip, opener
from coro.course.work.outline import lessons
from coro.course.work.saved import Unreadable

# Some browsers add .json or .txt to a notebook that they download.
NOTEBOOK = re.compile(r"(?i)\.ipynb(\.json|\.txt)?$")
OTHER_ARCHIVE = re.compile(r"(?i)\.(rar|7z|tar|tgz|tar\.\w+)$")
_WORK = re.compile(rf"{NOTEBOOK.pattern}|{OTHER_ARCHIVE.pattern[4:]}|\.(zip|py)$")
_GRADESCOPE = "submission_metadata.yml"
# No student would type these marks, which follow the platform's own id for them.
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(file_)?")
_BLACKBOARD = re.compile(r"(.+?_.+?)_([^\d_]+)_(\d{4}(?:-\d\d){5})_?")
_BRIGHTSPACE = re.compile(r"(\d+-\d+) - (.+?) - (.*?\d{4}.*?)(?: - |$)")
# Canvas has no such mark: `hw_2025_20231234_Tom` looks like one of its names, which
# have the student in small letters, their id, and the id of the file.
_CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_(?P<anonymous>[^\W_]+)|"
    r"(?P<name>[^\WA-Z]*?)_(?:LATE_)?(?P<id>\d+))"
    r"_(?:\d+_|(?:text|link)\.html$)"
)
_LESSON = re.compile("|".join(each.name for each in lessons()))
# One student's files often differ only in a copy's number, or from a date onwards.
_VARYING = re.compile(r"(?i) ?\(\d+\)$|[- ]+copy ?\d*$|_\d{4}(-\d\d){5}.*")


@dataclass(frozen=True)
class Owner:
    name: str
    exact: str  # stands in for a name that two students have
    kin: str  # owners who share this may be one student
    clues: tuple[str, ...] = ()  # a class list may have any as a name or an id
    is_sure: bool = False  # a platform or the class list says that this is one person
    listed: tuple[str, ...] = ()  # their cells in the class list


Submissions = dict[Owner, list[File]]


@contextmanager
def open_submissions(
    path: Path, canvas: bool
) -> Iterator[tuple[Submissions, list[str]]]:
    """Each student's files, and the names of the files that are nobody's."""
    with ExitStack() as stack:
        try:
            files = [*in_folder(path)] if path.is_dir() else _unwrapped(path, stack)
            submissions, strays = _sorted_out(files, canvas)
        except OSError as error:
            raise CommandError(f"cannot read {path}: {error.strerror}.") from error
        except Unreadable as error:
            raise CommandError(f"{path} {error}.") from error
        if not submissions:
            raise CommandError(f"{path} has no student's folder, zip or notebook.")
        bare = [owner for owner in submissions if _LESSON.fullmatch(owner.name)]
        if len(bare) > max(1, len(submissions) - len(bare)):
            raise CommandError(
                f"{path} holds lessons under their own names, as one student's course "
                "does. Give a folder with a folder, zip or notebook for each student."
            )
        yield submissions, strays


def _unwrapped(path: Path, stack: ExitStack) -> list[File]:
    """The files in a zip of the whole class, without a folder that holds them all."""
    whole = File((), path.stat().st_size, opener(path))
    if path.suffix.lower() != ".zip":
        raise Unreadable("is not a folder or a zip. Put it in a folder, and give that")
    files = in_zip(whole, stack)
    tops = {file.parts[0] if file.parts[1:] or not file.open else "" for file in files}
    if len(tops) == 1 and "" not in tops and not _on_platform(tops.pop(), set(), False):
        return [replace(file, parts=file.parts[1:]) for file in files if file.parts[1:]]
    return files


def _sorted_out(files: list[File], canvas: bool) -> tuple[Submissions, list[str]]:
    owned: Submissions = {}
    strays, tops = [], {file.parts[0] for file in files}
    submitters = _on_gradescope(files)
    for file in files:
        top, is_loose = file.parts[0], bool(file.open) and not file.parts[1:]
        if found := _on_platform(top, tops, canvas):
            owners, file = [found[0]], replace(file, prefix=found[1], attempt=found[2])
        else:
            owners = submitters.get(top) or _named_by_hand(top, is_loose)
        if top not in (CHECKPOINTS, _GRADESCOPE):
            strays += [] if owners else [top]
            for owner in owners:
                owned.setdefault(owner, []).append(file)
    return owned, strays


def _account(name: str, id: str, *clues: str) -> Owner:
    exact = f"{name} ({id})"
    return Owner(name or id, exact, exact, clues, is_sure=True)


def _on_platform(
    top: str, tops: set[str], canvas: bool
) -> tuple[Owner, str, str] | None:
    """The owner, the part of the name that the platform wrote, and the attempt."""
    if found := _MOODLE.match(top):
        name, id = found["name"], found["id"]
        return _account(name, id, name, f"Participant {id}"), found[0], ""
    if found := _BRIGHTSPACE.match(top):
        id, name, when = found[1], found[2], ""
        with suppress(ValueError):  # Another language has another form of date.
            date = re.sub(r" (\d{3} .M)", r" 0\1", found[3])
            when = str(datetime.strptime(date, "%b %d, %Y %I%M %p"))
        return _account(name, id, name), found[0], when
    # In any language, Blackboard adds a text file that has only the attempt's name.
    if (found := _BLACKBOARD.match(top)) and (
        found[2].casefold() in ("attempt", "tentative", "尝试")
        or f"{found[0].rstrip('_')}.txt" in tops
    ):
        # The assignment's title and the user's name can each hold an underscore.
        words = found[1].split("_")
        ends = tuple("_".join(words[n:]) for n in range(1, len(words)))
        name = found[1] if ends[1:] else ends[0]
        return Owner(name, found[1], name.casefold(), ends, True), found[0], found[3]
    if canvas and (found := _CANVAS.match(top)):
        if found["anonymous"]:
            return _account("", f"anon_{found['anonymous']}"), found[0], ""
        return _account(found["name"], found["id"], found["id"]), found[0], ""
    return None


def _on_gradescope(files: list[File]) -> dict[str, list[Owner]]:
    """By folder. Each member of a group is an owner of its work."""
    owners: dict[str, list[Owner]] = {}
    for file in (each for each in files if each.parts == (_GRADESCOPE,)):
        try:
            # This loader runs nothing, and keeps `00123` as text.
            for top, entry in yaml.load(file.read(10**8), yaml.BaseLoader).items():
                for each in entry[":submitters"]:
                    name, id, email = (
                        each.get(k, "") for k in (":name", ":sid", ":email")
                    )
                    owner = _account(name, id or email, name, id, email)
                    owners.setdefault(top, []).append(owner)
        except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
            raise Unreadable(f"has a damaged {_GRADESCOPE}") from error
    return owners


def _named_by_hand(top: str, is_loose: bool) -> list[Owner]:
    """`ada/`, `ada.zip` and `ada_06_scheduler.ipynb` are each the work of some Ada."""
    stem = _WORK.sub("", top) if is_loose else top
    if is_loose and stem == top:
        return []
    rest = _LESSON.sub("", stem).strip(" _-") if _LESSON.search(stem) else stem
    kin = _LESSON.sub("", _VARYING.sub("", stem)).strip(" _-").casefold()
    # A short number among other words is more likely a week or a year than an id.
    parts = re.split(r"_| - ", kin)[:20]
    runs = (parts[i:j] for j in range(len(parts) + 1) for i in range(j))
    clues = (kin, *(x for x in map("_".join, runs) if not re.fullmatch(r"\d{,4}", x)))
    if found := _CANVAS.match(top):
        kin = found["anonymous"] or f"{found['name']}_{found['id']}"
    is_name = is_loose and re.search(r"[^\W\d_]|\d{3}", kin)
    return [Owner(rest if is_name else stem, top, kin, clues)]
