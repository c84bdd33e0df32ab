"""Tell what an earlier export wrote, and nobody has edited, from all other files."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from coro.commands.errors import CommandError
from coro.commands.folders import write_whole
from coro.commands.site.pages import INDEX

# Each page ends with a digest of itself, so one that was edited is no longer ours.
_SEAL = "<!-- Written by coro export: "
# A linked file has no room for a seal, so the index holds its digest.
_CARRIED = "<!-- Carried by coro export: "
# The live edition's files change their names, so it keeps a list of them.
_LIST = "exported.json"


def sealed(html: str) -> str:
    return f"{html}{_SEAL}{_digest(html.encode())} -->\n"


def carried(content: bytes) -> str:
    """The index's line about a linked file."""
    return f"{_CARRIED}{_digest(content)} -->\n"


def refuse_foreign(
    folder: Path, pages: Iterable[str], linked: Mapping[str, bytes]
) -> None:
    index = (folder / INDEX).read_bytes() if (folder / INDEX).is_file() else b""
    known = re.findall(rf"{_CARRIED}(\w+)", index.decode(errors="replace"))

    def is_ours(name: str, content: bytes) -> bool:
        if name in linked:
            return _digest(content) in (*known, _digest(linked[name]))
        text = content.decode(errors="replace").replace("\r", "")
        return text == sealed(text.rpartition(_SEAL)[0])

    _refuse(folder, (*pages, *linked), is_ours)


def refuse_unlisted(folder: Path, files: Mapping[str, bytes]) -> None:
    """Like `refuse_foreign`, for the folder that `renew` is to fill with `files`."""
    listed = _listed(folder)

    def is_ours(name: str, content: bytes) -> bool:
        return _digest(content) in (*listed.get(name, ()), _digest(files[name]))

    _refuse(folder, files, is_ours)


def renew(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write `files`, and remove those of the last time that are no longer needed."""
    old = _listed(folder)
    new = {name: [_digest(content)] for name, content in files.items()}
    # If this is stopped half way, the next export must know the files of both.
    both = old | {name: [*old.get(name, ()), *new[name]] for name in new}
    write_whole(folder / _LIST, json.dumps(both).encode())
    for name, content in files.items():
        path = folder / name
        if not (path.is_file() and path.read_bytes() == content):
            write_whole(path, content)
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        stale = name in old and name not in new and path.is_file()
        if stale and _digest(path.read_bytes()) in old[name]:
            path.unlink()
            with suppress(OSError):  # it is not empty
                os.removedirs(path.parent)
    write_whole(folder / _LIST, json.dumps(new, indent=0).encode())


def _listed(folder: Path) -> dict[str, list[str]]:
    def read(content: bytes) -> dict[str, list[str]] | None:
        with suppress(ValueError, AttributeError, TypeError):
            listed = json.loads(content)
            if all(isinstance(digests, list) for digests in listed.values()):
                return dict(listed)
        return None

    _refuse(folder, [_LIST], lambda name, content: read(content) is not None)
    path = folder / _LIST
    return (path.exists() and read(path.read_bytes())) or {}


def _refuse(
    folder: Path, names: Iterable[str], is_ours: Callable[[str, bytes], bool]
) -> None:
    for name in names:
        path = folder / name
        if not os.path.lexists(path):
            continue
        if path.is_symlink() or not (
            path.is_file() and is_ours(name, path.read_bytes())
        ):
            raise CommandError(
                f"{path} is in the way: it was edited, or is not from `coro export`. "
                "Move it, or choose another folder."
            )


def _digest(content: bytes) -> str:
    # Git may change the line endings of a published site.
    return sha256(content.replace(b"\r", b"")).hexdigest()
