"""Make outline.json, and add new stubs to history.json. refresh.py does so too."""

import json
from dataclasses import asdict
from itertools import dropwhile
from pathlib import Path

from coro.course.catalog import lookup
from coro.course.notebooks import exercise_cells, names_in, stage_cells
from coro.course.work import outline
from coro.course.work.definitions import fingerprint
from coro.course.work.outline import Lesson, Slot
from coro.course.work.saved import read

LESSONS = sorted((Path(__file__).parents[1] / "notebooks").glob("[0-9][0-9]_*.ipynb"))
# Only a run can tell, and tests/slow/live/test_live_lessons.py makes that run.
NEED_SOCKETS = {
    "recv_exactly",
    "reverse_lines",
    "relay",
    "selector_loop",
    "socket_loop",
    "contest_for_real",
}


def stubs() -> dict[str, list[str]]:
    """Learners still have the stubs of earlier versions, so none is ever dropped."""
    known = dict(outline.history()["stubs"])
    for path in LESSONS:
        for name, cell in exercise_cells(read(path)):
            today = fingerprint(cell["source"], lookup(name).defines)
            known[name] = sorted(filter(None, {today, *known.get(name, ())}))
    return known


def lesson(path: Path) -> Lesson:
    notebook = read(path)
    exercises = [
        Slot(name, lookup(name).defines, cell["id"])
        for name, cell in exercise_cells(notebook)
    ]
    stages = [name for name, _ in stage_cells(notebook)]
    checked = [each.name for each in exercises] + stages
    # This reads the English source. All other code asks the outline.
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
        [name for name in checked if name in NEED_SOCKETS],
        stages=stages,
    )


def text() -> str:
    entries = [asdict(lesson(path)) for path in LESSONS]
    for entry in entries:
        if not entry["stages"]:
            del entry["stages"]
        for each in entry["exercises"]:
            # The history has the first, and only a teacher's exercise has the others.
            del each["stubs"], each["variable"], each["module"], each["mark"]
    return f"{json.dumps(entries, indent=1, ensure_ascii=False)}\n"


def write() -> None:
    outline.FILE.write_bytes(text().encode())
    history = outline.history() | {"stubs": stubs()}
    as_json = json.dumps(history, indent=0, sort_keys=True)
    outline.HISTORY.write_bytes(f"{as_json}\n".encode())


if __name__ == "__main__":
    write()
