"""Writing the report's three files, and replacing nothing else."""

from pathlib import Path

from coro.commands import seals
from coro.commands.errors import CommandError
from coro.commands.folders import write_whole, writing_to

PAGE, ROOM, SHEET = seals.INDEX, "projector.html", "results.csv"


def refuse_foreign(folder: Path) -> None:
    with writing_to(folder):
        seals.refuse_foreign("report", folder, dict.fromkeys([PAGE, ROOM, SHEET]))


def write(folder: Path, page: bytes, room: bytes, sheet: bytes) -> None:
    refuse_foreign(folder)
    with writing_to(folder):
        # The old spreadsheet stays ours if it cannot be replaced, as when it is open.
        old = [p.read_bytes() for p in (folder / ROOM, folder / SHEET) if p.exists()]
        others = map(seals.digest, [room, sheet, *old])
        write_whole(folder / PAGE, seals.sealed("report", page, others))
        write_whole(folder / ROOM, room)
        try:
            write_whole(folder / SHEET, sheet)
        except PermissionError as error:
            raise CommandError(
                f"cannot replace {folder / SHEET}. Close it, and run this again."
            ) from error
