"""Whose each file is."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from coro.commands.errors import CommandError
from coro.commands.report.files import CHECKPOINTS, File, in_folder, in_zip, opener
from coro.course.work.outline import lessons
from coro.course.work.saved import Unreadable

# Some browsers add .json or .txt to a notebook that they download.
NOTEBOOK = re.compile(r"(?i)\.ipynb(\.json|\.txt)?$")
OTHER_ARCHIVE = re.compile(r"(?i)\.(rar|7z|tar|tgz|tar\.\w+)$")
_ZIP = re.compile(r"(?i)\.zip$")
# A learning platform puts the student's name before the file's own.
_PLATFORMS = (
    r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_",  # Moodle
    r"(?P<name>[^_]+)_(?:LATE_)?(?P<id>\d{3,})_\d{4,}_",  # Canvas
    r".+_(?P<name>[^_]+)(?P<id>)_attempt_\d{4}-\d\d-",  # Blackboard
)


@dataclass
class Submission:
    student: str
    files: list[File] = field(default_factory=list)


@contextmanager
def open_submissions(path: Path) -> Iterator[tuple[list[Submission], list[str]]]:
    """Each student's files, and the names of the files that are nobody's."""
    with ExitStack() as stack:
        try:
            files = [*in_folder(path)] if path.is_dir() else _unwrapped(path, stack)
        except OSError as error:
            raise CommandError(f"cannot read {path}: {error.strerror}.") from error
        except Unreadable as error:
            raise CommandError(f"{path} {error}.") from error
        submissions, strays = _sorted_out(files)
        if not submissions:
            raise CommandError(f"{path} has no student's folder, zip or notebook.")
        yield submissions, strays


def _unwrapped(path: Path, stack: ExitStack) -> list[File]:
    """The files in a zip of the whole class, without a folder that holds them all."""
    whole = File((), path.stat().st_size, opener(path))
    if not _ZIP.search(path.name):
        raise Unreadable("is not a folder or a zip. Put it in a folder, and give that")
    files = in_zip(whole, stack)
    tops = {file.parts[0] if file.parts[1:] or not file.open else "" for file in files}
    if len(tops) == 1 and "" not in tops and not _on_platform(*tops):
        return [replace(file, parts=file.parts[1:]) for file in files if file.parts[1:]]
    return files


def _sorted_out(files: list[File]) -> tuple[list[Submission], list[str]]:
    owned: dict[tuple[str, str], list[File]] = {}
    strays = []
    for file in files:
        top, is_loose = file.parts[0], bool(file.open) and not file.parts[1:]
        if top == CHECKPOINTS:
            continue
        if owner := _on_platform(top) or (_named_in(top) if is_loose else (top, "")):
            owned.setdefault(owner, []).append(file)
        else:
            strays.append(str(file))
    names = Counter(name for name, _ in owned)
    submissions = [
        Submission(f"{name} ({id})" if id and names[name] > 1 else name, own)
        for (name, id), own in owned.items()
    ]
    return sorted(submissions, key=lambda each: _order(each.student)), strays


def _on_platform(name: str) -> tuple[str, str] | None:
    found = next(filter(None, (re.match(each, name) for each in _PLATFORMS)), None)
    return (found["name"], found["id"]) if found else None


def _named_in(file: str) -> tuple[str, str] | None:
    """`ada.zip`, `ada.ipynb` and `ada_06_scheduler.ipynb` are all Ada's."""
    for kind in (NOTEBOOK, _ZIP, OTHER_ARCHIVE):
        if (stem := kind.sub("", file)) != file:
            rest = re.sub("|".join(each.name for each in lessons()), "", stem)
            is_name = rest != stem and re.search(r"[^\W\d_]|\d{3}", rest)
            return rest.strip(" _-") if is_name else stem, ""
    return None


def _order(name: str) -> list[str | int]:
    """Student 2 comes before student 10, and Émilie among the Es."""
    pieces = re.split(r"([0-9]{1,30})", unicodedata.normalize("NFKD", name.casefold()))
    return [int(piece) if n % 2 else piece for n, piece in enumerate(pieces)]
