"""The lessons and the pages that go with them, as a learner gets them.

A learner's folder has the lessons at the top, and the handouts in `docs/`.
"""

import posixpath
import re
from pathlib import Path
from tempfile import TemporaryFile

import nbformat
from nbformat import NotebookNode

from coro.course.notebooks import solved

# A wheel holds notebooks/ and docs/ here; a checkout has them beside the package.
_PACKAGED = Path(__file__).with_name("files")
ROOT = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2]

# The other docs are for teachers and contributors, and some give answers away.
HANDOUTS = ("glossary.md", "stepper.md", "reference.md", "troubleshooting.md")

_LINK_TO_FILE = re.compile(r"(!?)\[([^\[\]]+)\]\(([\w./-]+[./]\w*)(#[^\s)]*)?\)")


def lessons() -> dict[str, NotebookNode]:
    """Each lesson by its file's name, in order, with no outputs."""
    found = {}
    for path in sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb")):
        found[path.name] = notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
            else:
                cell.source = _relink(cell.source, "notebooks")
    return found


def handouts() -> dict[str, str]:
    """The Markdown of each handout, by its path in a learner's folder."""
    return {
        f"docs/{name}": _relink((ROOT / "docs" / name).read_text("utf-8"), "docs")
        for name in HANDOUTS
    }


def pictures() -> dict[str, bytes]:
    """The pictures in the docs, by their paths in a learner's folder."""
    paths = sorted((ROOT / "docs").rglob("*.png"))
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}


def _relink(markdown: str, folder: str) -> str:
    """Aim links at a learner's folder. One to a file that is not there becomes text."""

    def moved(path: str) -> str:
        return re.sub(r"^notebooks(/|$)", "./", path)

    def relink(link: re.Match[str]) -> str:
        picture, label, target, fragment = link.groups(default="")
        target = posixpath.normpath(f"{folder}/{target}")
        handout = target.removeprefix("docs/") in HANDOUTS
        if not (handout or target.endswith((".ipynb", ".png"))):
            return label
        target = posixpath.relpath(moved(target), moved(folder))
        return f"{picture}[{label}]({target}{fragment})"

    return _LINK_TO_FILE.sub(relink, markdown)


def make_writable(folder: Path) -> None:
    """Create `folder` if need be. Raises OSError unless files can be saved in it."""
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()


def copy_course(folder: Path, *, solutions: bool = False) -> tuple[int, int]:
    """Write the files that `folder` lacks. Counts the lessons written, and kept."""
    make_writable(folder)
    written = []
    for name, notebook in lessons().items():
        text = nbformat.writes(solved(notebook) if solutions else notebook)
        written.append(_create(folder / name, f"{text}\n".encode()))
    pages = {name: text.encode() for name, text in handouts().items()}
    for name, content in (pages | pictures()).items():
        _create(folder / name, content)
    return written.count(True), written.count(False)


def _create(path: Path, content: bytes) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        # Half a lesson would pass for the learner's work, and never be restored.
        path.unlink()
        raise
    return True
