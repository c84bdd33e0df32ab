"""Write coro/course/work/outline.json, which refresh.py does too."""

import json
from dataclasses import asdict
from itertools import dropwhile
from pathlib import Path

from coro.course.catalog import lookup
from coro.course.notebooks import exercise_cells, names_in
from coro.course.work import outline
from coro.course.work.definitions import fingerprint
from coro.course.work.outline import Lesson, Slot
from coro.course.work.saved import Cell, read

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
# Only a run can tell, and tests/slow/live/test_live_lessons.py makes that run.
NEED_SOCKETS = {
    "recv_exactly",
    "reverse_lines",
    "relay",
    "selector_loop",
    "socket_loop",
}


def slot(name: str, cell: Cell) -> Slot:
    """Learners still have the stubs of earlier versions, so those are kept."""
    defines = lookup(name).defines
    before = outline.slots().get(name)
    stubs = {fingerprint(cell["source"], defines), *(before.stubs if before else ())}
    return Slot(name, defines, cell["id"], sorted(filter(None, stubs)))


def lesson(path: Path) -> Lesson:
    notebook = read(path)
    exercises = [slot(name, cell) for name, cell in exercise_cells(notebook)]
    further = dropwhile(
        lambda cell: not cell["source"].startswith("## Going further"),
        notebook["cells"],
    )
    return Lesson(
        path.stem,
        next(iter(outline.titles_in(notebook)), path.stem),
        exercises,
        [name for cell in notebook["cells"] for name in names_in(cell, "quiz")],
        [name for c in further for name in names_in(c, "check") + names_in(c, "quiz")],
        [each.name for each in exercises if each.name in NEED_SOCKETS],
    )


def text() -> str:
    paths = sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
    entries = [asdict(lesson(path)) for path in paths]
    for entry in entries:
        for each in entry["exercises"]:
            # Only a teacher's exercise has these.
            del each["variable"], each["module"], each["mark"]
    return f"{json.dumps(entries, indent=1, ensure_ascii=False)}\n"


def write() -> None:
    outline.FILE.write_bytes(text().encode())


if __name__ == "__main__":
    write()
