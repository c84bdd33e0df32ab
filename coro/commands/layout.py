"""Where the course's files are, here and in a learner's copy.

A copy has all of `notebooks/` at its top, and the handouts in `docs/`.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from coro.languages import ENGLISH, LANGUAGES

# A wheel holds notebooks/ and docs/ here; a checkout has them beside the package.
_PACKAGED = Path(__file__).with_name("files")
ROOT = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2]

# The other docs are for teachers and contributors, and some give answers away.
HANDOUTS = (
    "glossary.md",
    "sheet.md",
    "stepper.md",
    "reference.md",
    "progress.md",
    "install.md",
    "updating.md",
    "troubleshooting.md",
    "asyncio.md",
    "asyncio-scripts.md",
    "asyncio-races.md",
)

DEFAULT_FOLDER = "my-course"
# Only a lesson can carry a stamp, and an editor may drop even that.
LEDGER = ".coro-handed-out.json"
_LESSON = "[0-9][0-9]_*.ipynb"


def lesson_paths() -> list[Path]:
    return sorted((ROOT / "notebooks").glob(_LESSON))


def handout_paths() -> list[Path]:
    return [ROOT / "docs" / name for name in HANDOUTS]


def files_beside(folder: Path) -> dict[str, bytes]:
    """All that lies with the lessons in `folder`, by its path from there."""
    found = {}
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__pycache__":
            continue
        if path.is_file() and not path.match(_LESSON):
            found[path.name] = path.read_bytes()
        elif path.is_dir() and not is_a_copy(path):
            for name, content in files_beside(path).items():
                found[f"{path.name}/{name}"] = content
    return found


def is_a_copy(folder: Path) -> bool:
    """Whether `folder` is a learner's, and not one that a lesson has strayed into."""

    def holds(*names: str) -> bool:
        return any(os.path.exists(folder / name) for name in names)

    return holds(*(path.name for path in lesson_paths())) and (
        folder.name == DEFAULT_FOLDER or holds(*(f"docs/{name}" for name in HANDOUTS))
    )


def ledger_of(folder: Path) -> dict[str, Any]:
    """Without one, more is taken for the learner's own work, so nothing is lost."""
    with suppress(OSError, ValueError):
        match json.loads((folder / LEDGER).read_bytes()):
            case {"course": str(), "files": dict(), "lessons": dict()} as ledger:
                return dict(ledger)
    return {"course": "", "files": {}, "lessons": {}}


def language_of(folder: Path) -> str:
    language = str(ledger_of(folder).get("language"))
    return language if language in LANGUAGES else ENGLISH
