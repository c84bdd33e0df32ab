"""Run the lessons and write the site, replacing nothing but its own pages."""

import os
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path

from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from coro.commands import material
from coro.commands.execute import execute
from coro.commands.site.cells import with_solutions
from coro.commands.site.pages import INDEX, address, render_site

# Each page ends with a digest of itself, so one that was edited is no longer ours.
_SEAL = "<!-- Written by coro export: "


class ExportError(Exception):
    """Why the site was not written, in one line."""


def export(folder: Path, report: Callable[[str], object] = print) -> None:
    """Write the site to `folder`, and give `report` a line as each lesson starts."""
    lessons, handouts = material.lessons(), material.handouts()
    paths = [folder / address(name) for name in (INDEX, *lessons, *handouts)]
    material.make_writable(folder)
    _refuse_foreign(paths)
    for number, (name, notebook) in enumerate(lessons.items(), 1):
        report(f"[{number:2}/{len(lessons)}] Running {name}")
        try:
            lessons[name] = execute(with_solutions(notebook))
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise ExportError(
                f"{name} failed ({_cause(error)}), so nothing was written."
            ) from error
    pages = render_site(lessons, handouts)
    # The lessons take long enough for somebody to have saved a file meanwhile.
    _refuse_foreign(paths)
    for name, html in pages.items():
        _replace(folder / name, _sealed(html))
    report(f"Wrote {len(pages)} pages. Open {folder / INDEX} in a browser.")


def _cause(error: Exception) -> str:
    if isinstance(error, CellExecutionError):
        return f"{error.ename}: {error.evalue}".splitlines()[0]
    return str(error).splitlines()[0]


def _sealed(html: str) -> str:
    # Git may change the line endings of a published site.
    digest = sha256(html.replace("\r", "").encode()).hexdigest()
    return f"{html}{_SEAL}{digest} -->\n"


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    text = path.read_bytes().decode(errors="replace").replace("\r", "")
    return text == _sealed(text.rpartition(_SEAL)[0])


def _refuse_foreign(paths: Iterable[Path]) -> None:
    for path in paths:
        if os.path.lexists(path) and not _is_ours(path):
            raise ExportError(
                f"{path} is in the way: it was edited, or is not from `coro export`. "
                "Move it, or choose another folder."
            )


def _replace(path: Path, text: str) -> None:
    """Put a whole page in place at once, since half of one would not pass for ours."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(8).hex()}")
    try:
        draft.write_bytes(text.encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
