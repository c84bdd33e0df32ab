"""A newer lesson, with the learner's work in it.

Three notebooks take part: the *old* one that the learner has, the *new* lesson, and the
edition that was *handed* out, which shows who has changed what.
"""

import copy
import json
import re
from collections import Counter
from itertools import accumulate, chain, count

from coro.course.updating import names, notes
from coro.course.updating.edition import LAYOUT, Edition, Mark, layout_of
from coro.course.updating.outputs import carry_records
from coro.course.updating.places import Place, Plan, plan
from coro.course.work.saved import Cell, Notebook
from coro.languages import ENGLISH


def merge(old: Notebook, new: Notebook, handed: Edition | None) -> tuple[bytes, str]:
    """The file to write, and what was done in words. Both are as `parse` gives them."""
    old, new = copy.deepcopy((old, new))
    draft = _Draft(old["cells"], plan(old, new, handed.cells if handed else []))
    stamp = new["metadata"]["coro"]
    # In another language, a stub of the same version differs only in its comments.
    is_translation = handed and handed.language != stamp.get("language", ENGLISH)
    is_same_version = handed and handed.course == stamp["course"]
    shows_stubs = not (stamp["solved"] or (is_translation and is_same_version))
    for index in draft.plan.opening:
        draft.keep_added(index)
    code = [names.code_in(place.new) for place in draft.plan.places]
    for number, place in enumerate(draft.plan.places, 1):
        draft.fill(place, shows_stubs)
        if place.added:
            draft.still_needed = names.taken(chain(*code[number:]))
        for index in place.added:
            draft.keep_added(index)
    carry_records(old["cells"], draft.with_outputs, draft.plan.places)

    merged = new | {"metadata": new["metadata"] | old["metadata"] | {"coro": stamp}}
    if any("id" in cell for cell in [*old["cells"], *new["cells"]]):
        merged["nbformat_minor"] = max(5, new["nbformat_minor"])
        _give_ids(draft.cells, lessons=new["cells"])
    merged["cells"] = [_as_saved(cell) for cell in draft.cells]
    text = json.dumps(merged, indent=1, sort_keys=True, ensure_ascii=False)
    # Half of an emoji has no UTF-8, and this writes it as JSON's own escape.
    return f"{text}\n".encode(errors="backslashreplace"), notes.summary(draft.tally)


class _Draft:
    """The merged cells so far, and the names that running them would set."""

    def __init__(self, old: list[Cell], plan: Plan) -> None:
        self.old, self.plan = old, plan
        self.old_scopes = list(accumulate(old, names.after, initial=names.Scope()))
        self.cells: list[Cell] = []
        self.scope: names.Scope = {}
        self.with_outputs: set[int] = set()  # the old cells whose outputs have stayed
        self.still_needed: set[str] = set()  # by the lesson's cells that are to come
        self.tally: Counter[str] = Counter()

    def add(self, cell: Cell) -> None:
        self.cells.append(cell)
        self.scope = names.after(self.scope, cell)

    def fill(self, place: Place, shows_stubs: bool) -> None:
        new, index = place.new, place.old
        if index is None:
            if place.has_changed or self.is_missed(new):
                self.tally["new"] += 1
                self.add(new)
            return
        old, mark = self.old[index], self.plan.marks[index]
        is_exercise = "exercise" in new["metadata"].get("tags", ())
        if mark.reads_as(place.mark):
            self.take_over(place, index)
        elif place.was and mark.reads_as(place.was):
            self.tally["new"] += 1
            new["metadata"] = _metadata(old, mark, place)
            self.add(new)
        elif is_exercise or not place.has_changed:
            self.tally["answers" if is_exercise else "edited"] += 1
            if place.was and place.has_changed and shows_stubs:
                self.tally["both"] += 1
                self.add(notes.new_start(new["source"]))
            self.restore_names(index)
            self.take_over(place, index)
        else:
            self.tally.update(["edited", "new", "both"])
            self.keep_both(index, new)

    def is_missed(self, cell: Cell) -> bool:
        """Whether a cell that the learner deleted has to come back."""
        lost = names.given(cell) - self.old_scopes[-1].keys()
        return bool(lost or re.search(r"(?m)^(check|quiz)\(", cell["source"]))

    def take_over(self, place: Place, index: int) -> None:
        """Give the lesson's cell all that the learner's holds."""
        new, old = place.new, self.old[index]
        own_id = {"id": new["id"]} if "id" in new else {}
        metadata = _metadata(old, self.plan.marks[index], place)
        new.clear()
        new.update(old | own_id | {"metadata": metadata})
        self.with_outputs.add(index)
        self.add(new)

    def keep_both(self, index: int, new: Cell) -> None:
        """The lesson's version comes last, since the cells below are written for it."""
        old = self.old[index]
        would_harm = names.has_shifted(old, self.old_scopes[index], self.scope) or any(
            names.meaning(self.scope, name)
            not in ([], names.meaning(self.old_scopes[index + 1], name))
            for name in names.given(old) - names.given(new)
        )
        if would_harm:
            self.add(old | {"cell_type": "raw"})
        else:
            self.with_outputs.add(index)
            self.add(old)
        self.add(notes.two_versions(runs=not would_harm))
        self.add(new)

    def keep_added(self, index: int) -> None:
        cell = self.old[index]
        self.tally["added"] += bool(cell["source"].strip()) and not notes.is_note(cell)
        if self.would_override(index):
            self.tally["both"] += 1
            self.add(cell | {"cell_type": "raw"})
            self.add(notes.overrides())
            return
        self.restore_names(index)
        self.with_outputs.add(index)
        self.add_tolerantly(cell, self.old_scopes[index])

    def would_override(self, index: int) -> bool:
        """Whether an added cell would undo a change that the lesson relies on."""
        before, after = self.old_scopes[index : index + 2]
        return any(
            names.meaning(self.scope, name)
            not in ([], names.meaning(before, name), names.meaning(after, name))
            for name in names.given(self.old[index]) & self.still_needed
        )

    def restore_names(self, index: int) -> None:
        """Bring along what the learner's cell uses, and the lesson no longer gives."""
        needed = names.taken(names.code_in(self.old[index]))
        if code := names.lost_code(needed, self.old_scopes[index], self.scope):
            self.add_tolerantly(notes.kept_code(code), self.old_scopes[index])

    def add_tolerantly(self, cell: Cell, old_scope: names.Scope) -> None:
        tags = cell["metadata"].get("tags", [])
        if names.has_shifted(cell, old_scope, self.scope):
            # It may fail now. With this tag its error shows, and Run All goes on.
            if "raises-exception" not in tags:
                cell["metadata"]["tags"] = [*tags, "raises-exception"]
        self.add(cell)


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
