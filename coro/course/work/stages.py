"""The saved verdicts of a project, whose answer is a file beside the notebook."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from coro.course.work.answers import Answer, Verdict
from coro.course.work.definitions import digest, parsed
from coro.course.work.outline import Lesson
from coro.course.work.records import records_in, time_of
from coro.course.work.saved import MAX_BYTES, Notebook

# Gives the text of a file by its path from the notebook, or None if there is none.
Files = Callable[[str], str | None]


def text_of(path: Path) -> str | None:
    """A Python file's text, or None if it cannot be read."""
    try:
        if path.is_file() and path.stat().st_size <= MAX_BYTES:
            return path.read_text("utf-8-sig", errors="replace")
    except (OSError, ValueError):
        pass
    return None


def file_fingerprint(text: str) -> str:
    """Comments and layout do not count, unless the text is not Python."""
    if tree := parsed(text):
        return digest(tree.body)
    lines = "\n".join(text.splitlines())
    return sha256(lines.encode(errors="replace")).hexdigest()[:16]


def stage_answers(notebook: Notebook, lesson: Lesson, files: Files) -> list[Answer]:
    """For each stage, its latest verdict, if the file is still the one it judged."""
    return [_answer(notebook, name, files) for name in lesson.stages]


def _answer(notebook: Notebook, name: str, files: Files) -> Answer:
    cells = notebook["cells"]
    saved = [
        (record, index)
        for index, cell in enumerate(cells)
        for record in records_in(cell, "verdict")
        if record["name"] == name and record["status"] != "not started"
    ]
    if not saved:
        asks = (n for n, cell in enumerate(cells) if f'"{name}"' in cell["source"])
        home = next((n for n in asks if cells[n]["cell_type"] == "code"), None)
        odd = ("no check",) if home is None else ()
        return Answer(name, "", "not started", home, "", True, None, odd)
    record, index = max(saved, key=lambda each: time_of(each[0]))
    file = str(record.get("file", ""))
    text = files(file)
    holds = text is not None and record["judged"] == {file: file_fingerprint(text)}
    verdict: Verdict = record["status"] if holds else "not checked"
    kept = record if holds else None
    return Answer(name, file, verdict, index, text or "", False, kept, ())
