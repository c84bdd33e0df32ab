"""The files in a folder or a zip, seen in one way. Nothing is unpacked to the disk."""

import io
import lzma
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from coro.course.work.saved import Unreadable

MAX_INNER_ZIP = 500_000_000  # bytes: a zip inside a zip is held in memory

_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_NOT_WORK = {"__MACOSX", "__pycache__", "site-packages", "node_modules"}
_NOT_WORK |= {"Thumbs.db", "desktop.ini"}
CHECKPOINTS = ".ipynb_checkpoints"
# RuntimeError is for a kind of compression that Python lacks.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]  # its path from the top of the submissions
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None  # None for a folder
    is_packed: bool = False
    attempt: str = ""  # when it was handed in, if a platform says so; the text sorts
    prefix: str = ""  # what a platform has put before its name

    @property
    def name(self) -> str:
        return self.parts[-1].removeprefix(self.prefix)

    @property
    def folder(self) -> str:
        return "/".join(self.parts[:-1])

    def __str__(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.parts[-1]).suffix.lower() if self.open else ""

    def read(self, limit: int) -> bytes:
        if self.size > limit:
            raise Unreadable(f"is larger than the limit of {limit // 10**6} MB")
        assert self.open
        with _reading(), self.open() as stream:
            return stream.read(self.size)


def opener(path: Path) -> Callable[[], IO[bytes]]:
    return lambda: path.open("rb")


def in_folder(folder: Path, parts: tuple[str, ...] = ()) -> Iterator[File]:
    """A link to a folder is followed only at the top, so that there is no circle."""
    for path in sorted(folder.iterdir()):
        name = spelt(os.fsencode(path.name))
        if _is_clutter(name):
            continue
        inner = (*parts, name)
        try:
            if path.is_file():
                yield File(inner, path.stat().st_size, opener(path))
            elif path.is_dir() and not (parts and path.is_symlink()):
                yield File(inner)
                yield from in_folder(path, inner)
            elif not path.exists():
                yield File(inner, 0, opener(path))
        except OSError as error:
            yield File(inner, 0, partial(_refuse, f"cannot be read ({error.strerror})"))


def in_zip(file: File, stack: ExitStack) -> list[File]:
    """What the zip holds, which can be read until `stack` closes."""
    assert file.open
    with _reading():
        stream = io.BytesIO(file.read(MAX_INNER_ZIP)) if file.is_packed else file.open()
        archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(stream)))
    found = []
    for member in archive.infolist():
        name = member.orig_filename
        if not member.flag_bits & _UTF8_NAME:
            name = spelt(name.encode("cp437"))
        name = unicodedata.normalize("NFC", name).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if parts and not any(map(_is_clutter, parts)):
            open_it: Callable[[], IO[bytes]] | None = partial(archive.open, member)
            if name.endswith("/"):
                open_it = None
            elif member.flag_bits & _ENCRYPTED:
                open_it = partial(_refuse, "needs a password")
            inner = (*file.parts, *parts)
            found.append(File(inner, member.file_size, open_it, True, file.attempt))
    return found


def spelt(name: bytes, western: str = "cp437") -> str:
    """A zip need not say how its names are encoded, and Windows uses its local way."""
    # Chinese has two high bytes together. A Western name has them only inside a word.
    may_be_chinese = re.search(rb"(?<![A-Za-z])[\x80-\xff]{2}", name)
    for encoding in ["utf-8", "gbk"] if may_be_chinese else ["utf-8"]:
        with suppress(UnicodeDecodeError):
            return unicodedata.normalize("NFC", name.decode(encoding))
    return name.decode(western)


def _is_clutter(name: str) -> bool:
    return name in _NOT_WORK or (name.startswith(".") and name != CHECKPOINTS)


def _refuse(why: str) -> IO[bytes]:
    raise Unreadable(why)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror or error})") from error
    except (*_BAD_ZIP, ValueError) as error:
        raise Unreadable(f"is damaged ({error})") from error
