"""Writing the report's files, and replacing nothing else."""

from pathlib import Path

from coro.commands import seals
from coro.commands.errors import CommandError
from coro.commands.folders import write_whole, writing_to

PAGE, ROOM, SHEET, GRADES = seals.INDEX, "projector.html", "results.csv", "grades.csv"
FILES = PAGE, ROOM, SHEET, GRADES


def refuse_foreign(folder: Path) -> None:
    with writing_to(folder):
        seals.refuse_foreign("report", folder, dict.fromkeys(FILES))


def write(folder: Path, page: bytes, *others: bytes) -> None:
    refuse_foreign(folder)
    with writing_to(folder):
        # An old spreadsheet stays ours if it cannot be replaced, as when it is open.
        old = [(folder / n).read_bytes() for n in FILES[1:] if (folder / n).exists()]
        page = seals.sealed("report", page, map(seals.digest, [*others, *old]))
        for name, content in zip(FILES, [page, *others], strict=True):
            try:
                write_whole(folder / name, content)
            except PermissionError as error:
                raise CommandError(
                    f"cannot replace {folder / name}. Close it, and run this again."
                ) from error
