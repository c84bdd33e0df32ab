"""The folder that a user names, and how files are put in it."""

import argparse
import glob
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from coro.commands.errors import CommandError
from coro.commands.layout import DEFAULT_FOLDER, is_a_copy


def folder_named(name: str) -> Path:
    if not name:
        raise CommandError("the folder's name is empty. For this folder, give a dot.")
    top = name.replace(os.sep, "/").partition("/")[0]
    # An account such as `nobody` has a home that does not exist, and is not to be made.
    if top.startswith("~") and not os.path.isdir(os.path.expanduser(top)):
        raise CommandError(f"there is no home folder {top}. Choose another folder.")
    return Path(os.path.expanduser(name))


def current_folder() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:
        raise CommandError("this folder has been deleted. Go to another.") from None


def add_folder_argument(parser: argparse.ArgumentParser) -> None:
    """The DIR that `learners_folder` takes."""
    parser.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        help=f"default: the copy that you are in, or else {DEFAULT_FOLDER}",
    )


def learners_folder(name: str | None) -> Path:
    """The learner's own lessons, and not a blank copy inside them."""
    here, default = current_folder(), Path(DEFAULT_FOLDER)
    if name is None:
        return next(filter(is_a_copy, [here, default, *here.parents]), default)
    folder = folder_named(name)
    if folder == Path(here.name) and is_a_copy(here) and not is_a_copy(folder):
        return here
    return folder


def quoted(folder: Path) -> str:
    """As one word of a command. Every shell reads double quotes."""
    return str(folder) if re.fullmatch(r"[\w./\\:-]+", str(folder)) else f'"{folder}"'


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Make `folder` if need be, and turn a failure to write there into one line."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
        yield
    except FileExistsError as error:
        raise CommandError(
            f"{error.filename} is a file, not a folder. Choose another folder."
        ) from error
    except OSError as error:
        raise CommandError(
            f"cannot write to {folder}: {error.strerror}. Choose another folder."
        ) from error


def write_whole(path: Path, content: bytes, like: Path | None = None) -> None:
    """Put a file in place at once, since half of one would pass for a user's work.

    It gets the times and permissions of the file `like`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.coro-draft")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if like:
            shutil.copystat(like, draft)
        draft.replace(path)
    finally:
        # A run that was killed may have left a draft too.
        for left in path.parent.glob(f".{glob.escape(path.name)}.*.coro-draft"):
            left.unlink(missing_ok=True)
