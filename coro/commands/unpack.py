"""Bring the zip from the browser edition into a learner's folder, and lose no work."""

import json
import os
import posixpath
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from coro.commands.errors import CommandError, warn
from coro.commands.folders import (
    folder_named,
    learners_folder,
    quoted,
    write_whole,
    writing_to,
)
from coro.commands.material import Course
from coro.course.updating.edition import digest, is_blank
from coro.course.work.saved import Unreadable, parse
from coro.languages import ENGLISH, LANGUAGES, speaking

# It lists each version of each file that has come in, so that none comes in twice.
LEDGER = ".coro-brought-in.json"
MAX_BYTES, MAX_FILES = 500_000_000, 10_000
# Programs keep these in a folder for themselves.
_NOT_WORK = {
    ".DS_Store",
    ".git",
    ".ipynb_checkpoints",
    ".venv",
    "__MACOSX",
    "__pycache__",
}
# zipfile raises RuntimeError for a password, and for a way of packing that it lacks.
_DAMAGE = (BadZipFile, EOFError, RuntimeError, ValueError, zlib.error)


def unpacked(name: str | None, course: Course) -> Path:
    """The learner's folder. If `name` is a zip, its work is brought there first."""
    if not name or not name.lower().endswith(".zip") or folder_named(name).is_dir():
        return learners_folder(name)
    archive, folder = folder_named(name), learners_folder(None)
    files = _read(archive)
    with writing_to(folder):
        brought = list(_bring_in(files, folder, course))
    if brought:
        print(f"Brought your work from {archive} into {folder.absolute()}.")
    else:
        print(f"{archive} holds no work that is new to {folder.absolute()}.")
    for original, placed in brought:
        if placed != original:
            print(f"Your {original} is untouched. The one from the zip is {placed}.")
    _mention_later_downloads(archive)
    return folder


def _read(archive: Path) -> dict[str, bytes]:
    """Each file, by its path in the learner's folder."""
    try:
        with ZipFile(archive) as opened:
            members = {
                posixpath.normpath(member.filename.replace("\\", "/")): member
                for member in opened.infolist()
                if not member.filename.endswith(("/", "\\"))
            }
            members = {k: v for k, v in members.items() if _is_work(k)}
            size = sum(member.file_size for member in members.values())
            if size > MAX_BYTES or len(members) > MAX_FILES:
                raise CommandError(
                    f"{archive} holds more than {MAX_BYTES // 10**6} MB or "
                    f"{MAX_FILES} files. Unzip it, and give the folder to this command."
                )
            files = {name: opened.read(member) for name, member in members.items()}
    except FileNotFoundError:
        raise CommandError(
            f"there is no file {archive}. Give the path of the zip that you "
            "downloaded. If your browser has unzipped it, give that folder."
        ) from None
    except OSError as error:
        raise CommandError(f"cannot read {archive}: {error}.") from error
    except _DAMAGE as error:
        raise CommandError(
            f"{archive} is damaged, or is not a plain zip. Download your work again."
        ) from error
    if not any(name.lower().endswith(".ipynb") for name in files):
        raise CommandError(f"{archive} holds no notebook. Is it the right zip?")
    # A zip that was made of a folder has the folder's name before each path.
    top = posixpath.commonpath([posixpath.dirname(name) for name in files])
    return {name.removeprefix(f"{top}/"): content for name, content in files.items()}


def _is_work(name: str) -> bool:
    """A path that would lead out of the folder is not, and nor are our ledgers."""
    return not any(
        part in ("", "..", *_NOT_WORK) or Path(part).drive or part.startswith(".coro-")
        for part in name.split("/")
    )


def _bring_in(
    files: dict[str, bytes], folder: Path, course: Course
) -> Iterator[tuple[str, str]]:
    """Gives the name in the zip, and in the folder, of each file that is written."""
    handed_out = {*_handed_out(course)}
    seen = _read_ledger(folder / LEDGER)
    for name, content in files.items():
        if (name, content) in handed_out:
            continue
        path, version = folder / name, f"{digest(content)} {name}"
        if os.path.lexists(path) and (version in seen or _is_blank(content)):
            continue
        try:
            if place := _place_for(content, path):
                write_whole(place, content)
                yield name, place.relative_to(folder).as_posix()
        except OSError as error:
            warn(f"cannot write {path} ({error.strerror}). It is still in the zip.")
        else:
            seen.add(version)
    write_whole(folder / LEDGER, json.dumps(sorted(seen)).encode())


def _handed_out(course: Course) -> Iterator[tuple[str, bytes]]:
    """The browser edition's own files, in each language."""
    from coro.commands.live.edition import contents

    for language in LANGUAGES:
        with speaking(language):
            files = contents(course.in_language(language))
        for name, content in files.items():
            # A translated lesson comes in, since it gives the folder its language.
            if language == ENGLISH or name not in course.lessons:
                yield name, content


def _place_for(content: bytes, path: Path) -> Path | None:
    """Where a file can go and replace no work. None if it is there already."""
    place = path
    for number in count(1):
        if not os.path.lexists(place):
            break
        if place.is_file() and not place.is_symlink():
            here = place.read_bytes()
            if here == content:
                return None
            if _is_blank(here):
                break
        suffix = f" {number}" if number > 1 else ""
        place = path.with_stem(f"{path.stem} (brought in{suffix})")
    return place


def _is_blank(content: bytes) -> bool:
    try:
        return is_blank(parse(content))
    except Unreadable:
        return False


def _read_ledger(path: Path) -> set[str]:
    with suppress(OSError, ValueError, TypeError):
        return set(map(str, json.loads(path.read_bytes())))
    return set()


def _mention_later_downloads(archive: Path) -> None:
    """A browser leaves the first download its name, and numbers the later ones."""
    with suppress(OSError):
        alike = [
            path
            for path in archive.parent.glob("*.zip")
            if path.name.startswith(archive.stem)
            and path.stat().st_mtime > archive.stat().st_mtime
        ]
        if newest := max(alike, key=os.path.getmtime, default=None):
            warn(
                f"{newest.name} is newer than {archive.name}. If it is your latest "
                f"work, run this command with {quoted(newest)} in that one's place."
            )
