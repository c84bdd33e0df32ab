"""Whether a saved verdict is still about the code that the notebook holds."""

import re

from coro.course.work.basis import Meaning, Names
from coro.course.work.definitions import fingerprint
from coro.course.work.effects import ANY, Effect, Touch, effects
from coro.course.work.outline import Slot
from coro.course.work.records import Record
from coro.course.work.saved import Cell

LESSONS_ID = re.compile(r"(l|lesson)?\d\d-")  # Editors give a new cell a random id.


def code_of(cells: list[Cell]) -> list[str]:
    return [cell["source"] for cell in cells if cell["cell_type"] == "code"]


def doubt_about(
    record: Record, slot: Slot, name: str, cells: list[Cell], index: int, check: int
) -> str:
    """Why Run All might not give this verdict again, or "" if it would.

    The cell at `index` defines the answer as `name`. That at `check` has the record.
    """
    if slot.mark and record.get("exercise") != slot.mark:
        return "other exercise"
    end = max(index, check) + 1
    names = Names(code_of(cells[:end]))
    if name not in record["judged"] or cells[index]["cell_type"] != "code":
        return "changed"
    used = names.reach([name, ANY])
    if (
        name not in used
        or fingerprint(used[name].source, name) != record["judged"][name]
    ):
        return "overridden"
    # A cell that the learner has added further down is in force as soon as it is run.
    added = [cell for cell in cells[end:] if not LESSONS_ID.match(cell.get("id", ""))]
    if record["status"] == "passed":
        added = [cell for cell in added if not _is_outrun(cell, cells, check)]
    for source in code_of(added):
        # A pass stands beside another answer, since the best of them counts.
        if not (record["status"] == "passed" and fingerprint(source, name)):
            if any(_overrides(effect, used) for effect in effects(source)):
                return "overridden"
    if "basis" in record:
        return "" if record["basis"] == names.basis(name) else "changed"
    # Version 0.2.0 noted only the definitions, and the imports in their own cells.
    noted = names.definitions(name) | {
        each: meaning.made_by.fingerprint
        for each, meaning in used.items()
        if meaning.made_by.module and each in record["judged"]
    }
    is_changed = any(meaning.is_changed for meaning in used.values())
    return "changed" if is_changed or noted != record["judged"] else ""


def _is_outrun(cell: Cell, cells: list[Cell], check: int) -> bool:
    """Whether the check was run after this lower cell, or Run All went past both."""
    own, checks = cell.get("execution_count"), cells[check]["execution_count"]
    if not (own and checks):
        return False
    code = [c for c in cells if c["cell_type"] == "code" and c["source"].strip()]
    counts = [each["execution_count"] for each in code]
    run_all = [*range(counts[0] or 1, own + 2)]
    return own < checks or (own in run_all and counts[: len(run_all)] == run_all)


def _overrides(effect: Effect, used: dict[str, Meaning]) -> bool:
    """Whether a statement gives another meaning to a name that the answer uses."""
    made = [meaning.made_by for meaning in used.values()]
    if any(effect.fingerprint == each.fingerprint for each in made):
        return False
    # A name that no cell sets is a built-in one, or one whose lack failed the answer.
    needed = {ANY, *used}.union(*(each.now | each.later for each in made))
    return bool(needed & effect.sets.keys()) or any(
        touch >= (used[name].changed_by if name in used else Touch.STORED)
        for name, touch in effect.now.items()
        if name in needed
    )
