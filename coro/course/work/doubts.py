"""Whether a saved verdict is still about the code that the notebook holds."""

import re

from coro.course.work.basis import Names, overrides
from coro.course.work.definitions import fingerprint
from coro.course.work.outline import Slot
from coro.course.work.records import Record
from coro.course.work.saved import Cell, code_of
from coro.course.work.statements import ANY, statements

LESSONS_ID = re.compile(r"(l|lesson)?\d\d-")  # Editors give a new cell a random id.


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
    source = used[name].made_by.source if name in used else ""
    if fingerprint(source, name) != record["judged"][name]:
        return "overridden"
    # A cell that the learner has added further down is in force as soon as it is run.
    added = [cell for cell in cells[end:] if not LESSONS_ID.match(cell.get("id", ""))]
    is_pass, outrun = record["status"] == "passed", record.get("outrun")
    for cell in (cell for cell in added if cell["cell_type"] == "code"):
        code = statements(cell["source"])
        changes = [each.fingerprint for each in code if overrides(each, used)]
        was_run = isinstance(outrun, list) and all(each in outrun for each in changes)
        # A pass also stands beside another answer, since the best of them counts.
        if changes and not (
            is_pass
            and (
                fingerprint(cell["source"], name)
                or (was_run and _ran_before(cell, cells[check]))
                or _run_all_passed(cell, cells)
            )
        ):
            return "overridden"
    if "basis" in record:
        return "" if record["basis"] == names.basis(name) else "changed"
    # Version 0.2.0 noted only the definitions, and the imports in their own cells.
    noted = names.definitions(name) | {
        each: meaning.made_by.fingerprint
        for each, meaning in used.items()
        if meaning.made_by.imports and each in record["judged"]
    }
    is_changed = any(meaning.is_changed for meaning in used.values())
    return "changed" if is_changed or noted != record["judged"] else ""


def _ran_before(cell: Cell, check: Cell) -> bool:
    return (cell["execution_count"] or 0) < (check["execution_count"] or 0)


def _run_all_passed(cell: Cell, cells: list[Cell]) -> bool:
    """Whether one run from the top went past this cell."""
    code = [c for c in cells if c["cell_type"] == "code" and c["source"].strip()]
    counts = [each["execution_count"] for each in code]
    own = cell["execution_count"] or 0
    run_all = [*range(counts[0] or 1, own + 2)]
    return own in run_all and counts[: len(run_all)] == run_all
