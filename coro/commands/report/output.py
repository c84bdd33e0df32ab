"""Writing the report's three files, and replacing nothing else."""

import os
import re
from hashlib import sha256
from pathlib import Path

from coro.commands.errors import CommandError
from coro.commands.folders import write_whole, writing_to

PAGE, ROOM, SHEET = "index.html", "projector.html", "results.csv"

# The page ends with a digest of each file, so one that was edited is no longer ours.
_SEAL = re.compile(rb"<!-- Written by coro report: ([\w ]+) -->\n\Z")


def refuse_foreign(folder: Path) -> list[str]:
    """Gives the digests of the files that are there beside the page."""
    found = {}
    with writing_to(folder):
        for name in (PAGE, ROOM, SHEET):
            path = folder / name
            if os.path.lexists(path):
                is_plain = path.is_file() and not path.is_symlink()
                found[name] = path.read_bytes() if is_plain else b""
    seal = _SEAL.search(found.get(PAGE, b""))
    digests = {name: _digest(_SEAL.sub(b"", each)) for name, each in found.items()}
    for name, digest in digests.items():
        if not (seal and digest in seal[1].decode().split()):
            raise CommandError(
                f"{folder / name} is in the way: it was edited, or is not from "
                "`coro report`. Move it, or choose another folder."
            )
    return [digest for name, digest in digests.items() if name != PAGE]


def write(folder: Path, page: bytes, room: bytes, sheet: bytes) -> None:
    # The old spreadsheet stays ours if it cannot be replaced, as when it is open.
    ours = map(_digest, (page, room, sheet))
    digests = dict.fromkeys([*ours, *refuse_foreign(folder)])
    seal = f"<!-- Written by coro report: {' '.join(digests)} -->\n"
    with writing_to(folder):
        write_whole(folder / PAGE, page + seal.encode())
        write_whole(folder / ROOM, room)
        try:
            write_whole(folder / SHEET, sheet)
        except PermissionError as error:
            raise CommandError(
                f"cannot replace {folder / SHEET}. Close it, and run this again."
            ) from error


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
