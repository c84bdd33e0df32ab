"""Run the lessons and write the site, replacing nothing but its own files."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from coro.commands.errors import CommandError
from coro.commands.execute import execute
from coro.commands.folders import write_whole, writing_to
from coro.commands.material import read_course, reading
from coro.commands.site.cells import with_solutions
from coro.commands.site.pages import INDEX, address, render_site

# Each page ends with a digest of itself, so one that was edited is no longer ours.
_SEAL = "<!-- Written by coro export: "
# A linked file has no room for a seal, so the index holds its digest.
_CARRIED = "<!-- Carried by coro export: "


def export(folder: Path, report: Callable[[str], object] = print) -> None:
    """Write the site to `folder`, and give `report` a line as each lesson starts."""
    course = read_course()
    lessons = course.lessons
    with writing_to(folder):
        _refuse_foreign(folder, map(address, [INDEX, *lessons, *course.handouts]), {})
    for number, (name, notebook) in enumerate(lessons.items(), 1):
        report(f"[{number:2}/{len(lessons)}] Running {name}")
        with reading(name):
            notebook = with_solutions(notebook)
        try:
            lessons[name] = execute(notebook, course.files)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise CommandError(
                f"{name} failed ({_cause(error)}), so nothing was written."
            ) from error
    pages, linked = render_site(course)
    for name, content in linked.items():
        if name in pages:
            raise CommandError(f"a lesson links to {name}, a page's name. Rename it.")
        pages[INDEX] += f"{_CARRIED}{_digest(content)} -->\n"
    with writing_to(folder):
        # The lessons take long enough for somebody to have saved a file meanwhile.
        _refuse_foreign(folder, pages, linked)
        for name, content in linked.items():
            write_whole(folder / name, content)
        for name, html in pages.items():
            write_whole(folder / name, _sealed(html).encode())
    report(f"Wrote {len(pages)} pages. Open {folder / INDEX} in a browser.")


def _cause(error: Exception) -> str:
    if isinstance(error, CellExecutionError):
        return f"{error.ename}: {error.evalue}".splitlines()[0]
    return str(error).splitlines()[0]


def _digest(content: bytes) -> str:
    # Git may change the line endings of a published site.
    return sha256(content.replace(b"\r", b"")).hexdigest()


def _sealed(html: str) -> str:
    return f"{html}{_SEAL}{_digest(html.encode())} -->\n"


def _is_sealed(content: bytes) -> bool:
    text = content.decode(errors="replace").replace("\r", "")
    return text == _sealed(text.rpartition(_SEAL)[0])


def _refuse_foreign(
    folder: Path, pages: Iterable[str], linked: Mapping[str, bytes]
) -> None:
    index = (folder / INDEX).read_bytes() if (folder / INDEX).is_file() else b""
    carried = re.findall(rf"{_CARRIED}(\w+)", index.decode(errors="replace"))

    def is_ours(name: str, content: bytes) -> bool:
        if name in linked:
            return _digest(content) in (*carried, _digest(linked[name]))
        return _is_sealed(content)

    for name in (*pages, *linked):
        path = folder / name
        if not os.path.lexists(path):
            continue
        if path.is_symlink() or not (
            path.is_file() and is_ours(name, path.read_bytes())
        ):
            raise CommandError(
                f"{path} is in the way: it was edited, or is not from `coro export`. "
                "Move it, or choose another folder."
            )
