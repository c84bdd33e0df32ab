"""Opening a notebook as people and their editors leave it."""

import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from coro.observe.messages import say

Notebook = dict[str, Any]
Cell = dict[str, Any]

MAX_BYTES = 100_000_000
SAVE_SECONDS = 2  # the longest that is waited for a save to end


class Unreadable(ValueError):
    """Why a file is of no use. As text, it follows the file's name: "is empty"."""

    def __str__(self) -> str:
        return super().__str__().strip()

    def left_as_it_is(self, file: str) -> str:
        """The same for a learner. This module leaves a hole for the file's name."""
        (fault,) = self.args
        named = say(fault.template, **fault.values | {"file": file})
        return say("{fault}. It is left as it is.", fault=named)


def read(path: Path) -> Notebook:
    """The notebook in a file; see `parse`. If Jupyter is saving it, this waits."""
    # Jupyter keeps the old text under this name for as long as it writes the new.
    spare = path.with_name(f".~{path.name}")
    deadline = time.monotonic() + SAVE_SECONDS
    while True:
        content = _bytes_of(path)
        try:
            return parse(content)
        except Unreadable:
            is_saving = spare.exists() or _bytes_of(path) != content
            if not is_saving or time.monotonic() > deadline:
                raise
        time.sleep(0.02)


def _bytes_of(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise Unreadable(say("{file} is not a file", file=""))
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(
            say("{file} cannot be read ({cause})", file="", cause=error.strerror)
        ) from error


def read_folder(folder: Path) -> tuple[dict[Path, Notebook], dict[Path, Unreadable]]:
    """The notebooks in a folder, and those that cannot be read.

    Hidden files and the folders inside it hold checkpoints and backups, and no work.
    """
    notebooks, faults = {}, {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() == ".ipynb" and not path.name.startswith("."):
            try:
                notebooks[path] = read(path)
            except Unreadable as fault:
                faults[path] = fault
    return notebooks, faults


def parse(content: bytes) -> Notebook:
    """A notebook in one shape, with all else that the file holds kept as it is.

    Each cell has a `cell_type`, a `source` that is one string with plain line ends, and
    `metadata`, whose `tags`, if any, are a list. A code cell has `outputs` and an
    `execution_count`. An `id` may be missing or repeated.
    """
    if len(content) > MAX_BYTES:
        raise Unreadable(
            say(
                "{file} is larger than the limit of {n} MB",
                file="",
                n=MAX_BYTES // 10**6,
            )
        )
    if not content.strip():
        raise Unreadable(say("{file} is empty", file=""))
    try:
        notebook = json.loads(content)
    except UnicodeDecodeError as error:
        raise Unreadable(
            say("{file} is damaged (it is not text in UTF-8)", file="")
        ) from error
    except (ValueError, RecursionError) as error:
        raise Unreadable(
            say("{file} is damaged ({cause})", file="", cause=str(error))
        ) from error
    if not (isinstance(notebook, dict) and isinstance(notebook.get("cells"), list)):
        raise Unreadable(say("{file} is damaged (it has no cells)", file=""))
    notebook["metadata"] = _or_empty(notebook.get("metadata"), dict)
    for number, cell in enumerate(notebook["cells"], 1):
        _tidy(cell, number)
    return notebook


def code_of(cells: Iterable[Cell]) -> list[str]:
    return [cell["source"] for cell in cells if cell["cell_type"] == "code"]


def _tidy(cell: Any, number: int) -> None:
    source = (cell.get("source") or "") if isinstance(cell, dict) else None
    if not (isinstance(source, str | list) and all(type(s) is str for s in source)):
        raise Unreadable(
            say("{file} is damaged (cell {n} holds no text)", file="", n=number)
        )
    cell["source"] = "".join(source).replace("\r\n", "\n").replace("\r", "\n")
    if not isinstance(cell.get("id", ""), str):
        del cell["id"]
    if not isinstance(cell.get("cell_type"), str):
        cell["cell_type"] = "code" if "outputs" in cell else "raw"
    metadata = cell["metadata"] = _or_empty(cell.get("metadata"), dict)
    if "tags" in metadata:
        tags = metadata["tags"]
        metadata["tags"] = [tags] if isinstance(tags, str) else _or_empty(tags, list)
    if cell["cell_type"] == "code":
        outputs = _or_empty(cell.get("outputs"), list)
        cell["outputs"] = [output for output in outputs if isinstance(output, dict)]
        if not isinstance(cell.get("execution_count"), int):
            cell["execution_count"] = None


def _or_empty(value: Any, kind: type) -> Any:
    return value if isinstance(value, kind) else kind()
