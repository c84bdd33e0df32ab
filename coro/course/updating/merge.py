"""A newer lesson, with the learner's work in it.

Three notebooks take part: the *old* one that the learner has, the *new* lesson, and the
edition that was *handed* out, which shows who has changed what.
"""

import copy
import json
import re
from collections import Counter
from itertools import count

from coro.course.updating import notes
from coro.course.updating.edition import LAYOUT, Edition, Mark, layout_of, marks
from coro.course.updating.names import given, has_shifted, lost_code, meaning, taken
from coro.course.updating.outputs import carry_records
from coro.course.updating.places import Place, plan
from coro.course.work.saved import Cell, Notebook
from coro.languages import ENGLISH


def merge(old: Notebook, new: Notebook, handed: Edition | None) -> tuple[bytes, str]:
    """The file to write, and what was done in words. Both are as `parse` gives them."""
    old, new = copy.deepcopy((old, new))
    opening, places = plan(old, new, handed.cells if handed else [])
    draft = _Draft(old)
    stamp = new["metadata"]["coro"]
    # In another language, a stub of the same version differs only in its comments.
    is_translation = handed and handed.language != stamp.get("language", ENGLISH)
    is_same_version = handed and handed.course == stamp["course"]
    shows_stubs = not (stamp["solved"] or (is_translation and is_same_version))
    for index in opening:
        draft.keep_added(index, new["cells"])
    for number, place in enumerate(places, 1):
        draft.fill(place, shows_stubs)
        for index in place.added:
            draft.keep_added(index, new["cells"][number:])
    carry_records(old["cells"], draft.with_outputs, places)

    merged = new | {"metadata": new["metadata"] | old["metadata"] | {"coro": stamp}}
    if any("id" in cell for cell in [*old["cells"], *new["cells"]]):
        merged["nbformat_minor"] = max(5, new["nbformat_minor"])
        _give_ids(draft.cells, lessons=new["cells"])
    merged["cells"] = [_as_saved(cell) for cell in draft.cells]
    text = json.dumps(merged, indent=1, sort_keys=True, ensure_ascii=False)
    # Half of an emoji has no UTF-8, and this writes it as JSON's own escape.
    return f"{text}\n".encode(errors="backslashreplace"), notes.summary(draft.tally)


class _Draft:
    """The merged cells so far."""

    def __init__(self, old: Notebook) -> None:
        self.old, self.marks = old["cells"], marks(old)
        self.cells: list[Cell] = []
        self.with_outputs: set[int] = set()  # the old cells whose outputs have stayed
        self.tally: Counter[str] = Counter()

    def fill(self, place: Place, shows_stubs: bool) -> None:
        new, index = place.new, place.old
        if index is None:
            if place.has_changed or self.is_missed(new):
                self.tally["new"] += 1
                self.cells.append(new)
            return
        old, mark = self.old[index], self.marks[index]
        is_exercise = "exercise" in new["metadata"].get("tags", ())
        if mark.reads_as(place.mark):
            self.take_over(place, index)
        elif place.was and mark.reads_as(place.was):
            self.tally["new"] += 1
            new["metadata"] = _metadata(old, mark, place)
            self.cells.append(new)
        elif is_exercise or not place.has_changed:
            self.tally["answers" if is_exercise else "edited"] += 1
            if place.was and place.has_changed and shows_stubs:
                self.tally["both"] += 1
                self.cells.append(notes.new_start(new["source"]))
            self.restore_names(index)
            self.take_over(place, index)
        else:
            self.tally.update(["edited", "new", "both"])
            self.keep_both(index, new)

    def is_missed(self, cell: Cell) -> bool:
        """Whether a cell that the learner deleted has to come back."""
        lost = given([cell]) - given(self.old)
        return bool(lost or re.search(r"(?m)^(check|quiz)\(", cell["source"]))

    def take_over(self, place: Place, index: int) -> None:
        """Give the lesson's cell all that the learner's holds."""
        new, old = place.new, self.old[index]
        own_id = {"id": new["id"]} if "id" in new else {}
        metadata = _metadata(old, self.marks[index], place)
        new.clear()
        new.update(old | own_id | {"metadata": metadata})
        self.with_outputs.add(index)
        self.cells.append(new)

    def keep_both(self, index: int, new: Cell) -> None:
        """The lesson's version comes last, since the cells below are written for it."""
        old = self.old[index]
        would_harm = has_shifted(old, self.old[:index], self.cells) or any(
            meaning(self.cells, name) not in ([], meaning([old], name))
            for name in given([old]) - given([new])
        )
        if would_harm:
            self.cells.append(old | {"cell_type": "raw"})
        else:
            self.with_outputs.add(index)
            self.cells.append(old)
        self.cells.append(notes.two_versions(runs=not would_harm))
        self.cells.append(new)

    def keep_added(self, index: int, to_come: list[Cell]) -> None:
        cell, above = self.old[index], self.old[:index]
        self.tally["added"] += bool(cell["source"].strip()) and not notes.is_note(cell)
        # It may undo a change that the lesson's cells to come rely on.
        if any(
            meaning(self.cells, name)
            not in ([], meaning(above, name), meaning([cell], name))
            for name in given([cell]) & taken(to_come)
        ):
            self.tally["both"] += 1
            self.cells.append(cell | {"cell_type": "raw"})
            self.cells.append(notes.overrides())
            return
        self.restore_names(index)
        self.with_outputs.add(index)
        self.add_tolerantly(cell, above)

    def restore_names(self, index: int) -> None:
        """Bring along what the learner's cell uses, and the lesson no longer gives."""
        if code := lost_code(self.old[index], self.old[:index], self.cells):
            self.add_tolerantly(notes.kept_code(code), self.old[:index])

    def add_tolerantly(self, cell: Cell, above: list[Cell]) -> None:
        tags = cell["metadata"].get("tags", [])
        if has_shifted(cell, above, self.cells):
            # It may fail now. With this tag its error shows, and Run All goes on.
            if "raises-exception" not in tags:
                cell["metadata"]["tags"] = [*tags, "raises-exception"]
        self.cells.append(cell)


def _metadata(old: Cell, mark: Mark, place: Place) -> dict[str, object]:
    """The lesson's tags and slide type, unless the learner has chosen others."""
    ours, theirs = place.new["metadata"], old["metadata"]
    merged = ours | {key: theirs[key] for key in theirs if key not in LAYOUT}
    if mark.layout != (place.was or place.mark).layout:
        merged |= layout_of(old)
        if tags := [*ours.get("tags", ()), *theirs.get("tags", ())]:
            merged["tags"] = list(dict.fromkeys(map(str, tags)))
    return dict(merged)


def _give_ids(cells: list[Cell], lessons: list[Cell]) -> None:
    """Make every id valid and unique. The lesson's own cells choose first."""
    ours = set(map(id, lessons))
    spare = (f"yours-{number}" for number in count(1))
    held, used = {cell.get("id") for cell in cells}, set()
    for cell in sorted(cells, key=lambda cell: id(cell) not in ours):
        name = cell.get("id", "")
        if name in used or not re.fullmatch(r"[\w-]{1,64}", name, re.ASCII):
            cell["id"] = next(each for each in spare if each not in held)
        used.add(cell["id"])


def _as_saved(cell: Cell) -> Cell:
    absent = () if cell["cell_type"] == "code" else ("outputs", "execution_count")
    saved = {key: value for key, value in cell.items() if key not in absent}
    return saved | {"source": cell["source"].splitlines(keepends=True)}
