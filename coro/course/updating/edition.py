"""What was handed out: enough of a lesson to tell a learner's edit from our old text.

A lesson carries its edition as a stamp in its metadata, so the two travel together, and
are replaced together. docs/formats.md has the stored format.
"""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple
from zlib import crc32

from coro.course.notebooks import names_in
from coro.course.work.outline import history
from coro.course.work.saved import Cell, Notebook
from coro.languages import ENGLISH

FORMAT = 1
LAYOUT = ("tags", "slideshow")  # the metadata of a cell that a lesson sets


class Mark(NamedTuple):
    """A cell, without its text."""

    id: str
    kind: str
    text: str  # a digest
    layout: str  # a digest
    sample: str  # of its words, so that an edited cell can be told from another cell
    exercise: str  # the name of the one that it is for

    def reads_as(self, other: "Mark") -> bool:
        return (self.kind, self.text) == (other.kind, other.text)


@dataclass(frozen=True)
class Edition:
    lesson: str  # the name of its file
    course: str  # the version of the package
    solved: bool
    cells: Sequence[Mark]
    language: str = ENGLISH

    @property
    def digest(self) -> str:
        # Ids are left out, since a lesson that lacks them gets others at each reading.
        return digest(repr([(m.kind, m.text, m.layout) for m in self.cells]).encode())

    def stamp(self) -> dict[str, Any]:
        cells = [" ".join(mark) for mark in self.cells]
        stamp = vars(self) | {"version": FORMAT, "digest": self.digest, "cells": cells}
        return {k: v for k, v in stamp.items() if (k, v) != ("language", ENGLISH)}

    def is_behind(self, ours: "Edition") -> bool:
        return self.digest != ours.digest and not is_later(self.course, ours.course)

    def is_cut_to_notes(self, notebook: Notebook) -> bool:
        """Whether a notebook has so little of the lesson that it is another page."""
        return self.shared_with(marks(notebook)) < len(self.cells) / 4

    def shared_with(self, cells: Iterable[Mark]) -> int:
        texts = {mark.text for mark in cells}
        return sum(mark.text in texts for mark in self.cells)


def digest(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]


def stamp_of(notebook: Notebook) -> Edition | None:
    return from_stamp(notebook["metadata"].get("coro"))


def is_blank(notebook: Notebook) -> bool:
    """Whether it is a lesson as it was handed out: no cell was changed or run."""
    stamp, cells = stamp_of(notebook), notebook["cells"]
    was_run = any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    return bool(stamp and not was_run and stamp.cells == marks(notebook))


def from_stamp(stamp: Any) -> Edition | None:
    """None if it is damaged. Of a later format, only its origin can be read."""
    match stamp:
        case {"version": int(version), "lesson": str(lesson), "course": str(course)}:
            try:
                lines = stamp["cells"] if version == FORMAT else []
                cells = [Mark(*line.split(" ", 5)) for line in lines]
            except (KeyError, TypeError, AttributeError):
                return None
            language = str(stamp.get("language", ENGLISH))
            return Edition(lesson, course, stamp.get("solved") is True, cells, language)
    return None


def is_later(course: str, other: str) -> bool:
    """Whether one version of the package follows another."""

    def numbers(version: str) -> list[int]:
        release = re.split(r"[^\d.]", version)[0]
        return [int(number) for number in re.findall(r"\d+", release)]

    return numbers(course) > numbers(other)


def handed_out(notebook: Notebook, name: str, noted: Any = None) -> Edition | None:
    """The edition that a notebook was made from, if it is known.

    `noted` is the folder's copy of the stamp, for when an editor has dropped it.
    """
    if (stamp := stamp_of(notebook)) and stamp.lesson == name:
        return stamp
    cells = marks(notebook)
    known = map(from_stamp, [noted, history()["lessons"].get(name)])
    return max(filter(None, known), key=lambda e: e.shared_with(cells), default=None)


def marks(notebook: Notebook) -> list[Mark]:
    found, checked = [], ""
    for cell in reversed(notebook["cells"]):
        is_exercise = "exercise" in cell["metadata"].get("tags", ())
        found.append(_mark(cell, checked if is_exercise else ""))
        if cell["cell_type"] == "code":
            checked = next(iter(names_in(cell, "check")), "")
    return found[::-1]


def layout_of(cell: Cell) -> dict[str, Any]:
    return {key: cell["metadata"][key] for key in LAYOUT if cell["metadata"].get(key)}


def _mark(cell: Cell, exercise: str) -> Mark:
    def summed(value: object) -> str:
        return digest(json.dumps(value, sort_keys=True).encode())

    source = cell["source"].replace("\r\n", "\n").rstrip()
    words = {crc32(ascii(word).encode()) for word in re.findall(r"\w+", source)}
    return Mark(
        re.sub(r"\s", "_", cell.get("id", "")),
        re.sub(r"\s", "_", cell["cell_type"]),
        summed([source, _pictures(cell)]),
        summed(layout_of(cell))[:4],
        # Texts that share most of their words share most of their lowest hashes.
        ".".join(f"{word % 4096:x}" for word in sorted(words)[:6]),
        exercise,
    )


def _pictures(cell: Cell) -> str:
    """Its attachments, however an editor has cut them into lines."""
    text = json.dumps(cell.get("attachments") or {}, sort_keys=True)
    return re.sub(r'\\[nr]|[][", ]', "", text)
