"""The lessons and all that goes with them, as a learner gets them."""

import copy
import json
import os
import posixpath
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import nbformat
from nbformat import NotebookNode

from coro.commands import layout
from coro.commands.errors import CommandError, warn
from coro.commands.links import relink
from coro.commands.translation import translate
from coro.course.notebooks import solved
from coro.course.updating.edition import Edition, marks
from coro.languages import ENGLISH, speaking


@dataclass
class Course:
    """Everything is found by its path in a learner's folder."""

    lessons: dict[str, NotebookNode] = field(default_factory=dict)  # with no outputs
    handouts: dict[str, str] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)  # pictures, data and so on
    version: str = field(default_factory=lambda: version("coro-course"))
    solved: bool = False
    language: str = ENGLISH

    def in_language(self, language: str) -> "Course":
        """This English course, or a translated copy of it."""
        if language == ENGLISH:
            return self
        course = replace(copy.deepcopy(self), language=language)
        with speaking(language):
            translate(course.lessons, course.handouts, course.files)
        return course

    def with_solutions(self) -> "Course":
        course = replace(self, lessons={}, solved=True)
        for name, lesson in self.lessons.items():
            with reading(layout.ROOT / "notebooks" / name):
                course.lessons[name] = solved(lesson)
        return course

    @cached_property
    def editions(self) -> dict[str, Edition]:
        return {
            name: Edition(name, self.version, self.solved, marks(lesson), self.language)
            for name, lesson in self.lessons.items()
        }

    def others(self) -> dict[str, bytes]:
        """All but the lessons."""
        return self.files | {
            name: text.encode() for name, text in self.handouts.items()
        }

    def lesson_file(self, name: str) -> bytes:
        """With the stamp by which a later update knows what was handed out."""
        notebook = copy.deepcopy(self.lessons[name])
        notebook.metadata.coro = self.editions[name].stamp()
        return f"{nbformat.writes(notebook)}\n".encode()

    def contents(self) -> dict[str, bytes]:
        return self.others() | {name: self.lesson_file(name) for name in self.lessons}


def read_course() -> Course:
    """Warns of each link to a file that a learner will not have."""
    with reading(layout.ROOT / "notebooks"):
        files = layout.files_beside(layout.ROOT / "notebooks")
    course = Course(files=files)
    for path in layout.lesson_paths():
        with reading(path):
            course.lessons[path.name] = _read_lesson(path, course)
    for path in layout.handout_paths():
        with reading(path):
            text = relink(path.read_text("utf-8-sig"), partial(_aim, course, path, ()))
            course.handouts[f"docs/{path.name}"] = text
    return course


@contextmanager
def reading(path: Path | str) -> Iterator[None]:
    """Turn a fault in one of the course's files, which teachers edit, into one line."""
    try:
        yield
    except (OSError, ValueError, LookupError, nbformat.ValidationError) as error:
        cause = str(error).partition("\n")[0]
        raise CommandError(f"cannot use {path}: {cause}") from error


def _read_lesson(path: Path, course: Course) -> NotebookNode:
    # json finds the encoding, and says where a file is broken; nbformat does neither.
    data = json.loads(path.read_bytes())
    if not isinstance(data, dict):
        raise ValueError("it is not a notebook")
    notebook: NotebookNode = nbformat.reads(json.dumps(data), as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
        elif cell.cell_type == "markdown":
            aim = partial(_aim, course, path, cell.get("attachments", ()))
            cell.source = relink(cell.source, aim)
    return notebook


def _aim(
    course: Course, page: Path, pasted: Container[str], address: str
) -> str | None:
    """Where a link leads in a learner's folder. What it needs joins `course.files`."""
    url = urlsplit(address)
    if url.scheme == "attachment":
        name = address.partition(":")[2]
        if name in pasted or unquote(name) in pasted:
            return address
        warn(f"{page.name} has lost the picture {name}. Paste it again.")
        return None
    if url.scheme or url.netloc or not url.path:
        return address

    folder = page.parent.name
    target = posixpath.normpath(posixpath.join(folder, unquote(url.path)))
    source, name = layout.ROOT / target, target.removeprefix("notebooks/")
    pages = [*layout.lesson_paths(), *layout.handout_paths()]
    if source not in pages and not (name != target and name in course.files):
        inside = target.startswith(("notebooks/", "docs/"))
        # Folders, the notes for teachers and the package's code are not handed out.
        withheld = target.startswith("coro/") or (
            name == target and name.endswith(".md")
        )
        if withheld or os.path.isdir(source):
            return None
        if not (inside and os.path.isfile(source)):
            warn(f"{page.name} links to {address}, which notebooks/ and docs/ lack.")
            return address if inside else None
        course.files[name] = source.read_bytes()
    moved = posixpath.relpath(name, "docs" if folder == "docs" else ".")
    if moved == unquote(url.path):
        return address
    return url._replace(path=quote(moved)).geturl()
