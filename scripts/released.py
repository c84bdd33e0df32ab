"""Remake coro/course/updating/released.json: what 0.1.0 handed out, with no stamps.

    uv run python scripts/released.py

It needs a full clone, since it runs that release's own `coro copy`.
"""

import io
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from coro.course.updating.edition import RELEASED, Edition, digest, marks
from coro.course.work.saved import read

COMMIT = "dd08b77e9471ab71a2d75a690b1a3efda28005e8"
_COPY = """
from coro.course.cli import main
main(["copy", "../plain"])
main(["copy", "../solved", "--solutions"])
"""


def make_copies(scratch: Path) -> tuple[Path, Path]:
    """A learner's folder and a solved one, as the release made them."""
    archive = ["git", "archive", "--format=zip", COMMIT, "coro", "docs", "notebooks"]
    packed = subprocess.check_output(archive, cwd=Path(__file__).parents[1])
    ZipFile(io.BytesIO(packed)).extractall(scratch / "release")
    subprocess.check_output([sys.executable, "-c", _COPY], cwd=scratch / "release")
    return scratch / "plain", scratch / "solved"


def facts(plain: Path, solved: Path) -> dict[str, object]:
    return {
        "files": {
            path.relative_to(plain).as_posix(): digest(path.read_bytes())
            for path in plain.rglob("*.*")
            if path.suffix != ".ipynb"
        },
        "lessons": {
            path.name: Edition(path.name, "0.1.0", False, marks(read(path))).stamp()
            for path in plain.glob("*.ipynb")
        },
        "solutions": sorted(
            mark.text
            for path in solved.glob("*.ipynb")
            for mark in marks(read(path))
            if mark.exercise
        ),
    }


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        text = json.dumps(facts(*make_copies(Path(scratch))), indent=0, sort_keys=True)
    RELEASED.write_text(f"{text}\n", encoding="utf-8", newline="\n")
