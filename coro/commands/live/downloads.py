"""Get Pyodide and the wheels, with the user's own npm and uv or pip, and keep them."""

import os
import shutil
import subprocess
import sys
import tarfile
from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256, sha512
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from coro.commands.errors import CommandError

PYTHON = "3.14"
PYODIDE = "314.0.8"
# As `npm view pyodide@VERSION dist.integrity` gives it.
PYODIDE_SHA512 = (
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41"
    "dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
WHEELS = Path(__file__).with_name("wheels.txt")


def require_tools() -> None:
    if find_spec("jupyterlite_core") is None:
        raise CommandError(
            "--live needs the extra `live`. Put `uv run --extra live` before the "
            'command, or run `pip install ".[live]"` in the course\'s folder.'
        )
    for program in ("npm", "node"):
        if shutil.which(program) is None:
            raise CommandError(
                f"--live needs {program}, for Pyodide, and it is not on PATH. "
                "Install Node.js, which has both node and npm."
            )


def pyodide() -> Path:
    """A folder with the files of Pyodide's npm package."""
    return kept("pyodide", PYODIDE_SHA512.encode(), _get_pyodide)


def wheels() -> Path:
    """A folder in which the pinned wheels are installed."""
    return kept("wheels", WHEELS.read_bytes(), _get_wheels)


def kept(name: str, recipe: bytes, make: Callable[[Path], None]) -> Path:
    """A folder in the user's cache, which `make` fills once for each `recipe`."""
    from platformdirs import user_cache_path

    cache = Path(os.environ.get("CORO_CACHE") or user_cache_path("coro")).absolute()
    folder = cache / f"{name}-{sha256(recipe).hexdigest()[:16]}"
    if folder.is_dir():
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            make(draft)
            with suppress(OSError):  # another export was quicker
                draft.rename(folder)
        folder.stat()
    except OSError as error:
        raise CommandError(
            f"cannot keep downloads in {cache}: {error.strerror}. "
            "Set CORO_CACHE to another folder."
        ) from error
    return folder


def run(command: Sequence[str | Path], failure: str, cwd: Path | None = None) -> None:
    """Run a program quietly. Its complaint, if any, goes in the `{}` of `failure`."""
    done = subprocess.run(
        command,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        said = " ".join((done.stderr or done.stdout).split())
        if len(said) > 300:
            said = f"{said[:150]} ... {said[-150:]}"
        raise CommandError(failure.format(said or f"exit status {done.returncode}"))


def _get_pyodide(folder: Path) -> None:
    # By default npm tries again for over a minute before it says anything.
    options = ["--fetch-retries=0", "--loglevel=error", f"--pack-destination={folder}"]
    run(
        [shutil.which("npm") or "npm", "pack", f"pyodide@{PYODIDE}", *options],
        "npm could not download Pyodide. Is the network up? It said: {}",
    )
    archive = folder / f"pyodide-{PYODIDE}.tgz"
    if b64encode(sha512(archive.read_bytes()).digest()).decode() != PYODIDE_SHA512:
        raise CommandError(
            f"what npm downloaded is not Pyodide {PYODIDE}: its hash is wrong. "
            "Check the registry that `npm config get registry` names."
        )
    with tarfile.open(archive) as package:
        for member in package:
            if file := package.extractfile(member):
                (folder / Path(member.name).name).write_bytes(file.read())
    archive.unlink()


def _get_wheels(folder: Path) -> None:
    # `uv run` says where uv is, and its environments have no pip.
    if (uv := os.environ.get("UV")) or not find_spec("pip"):
        if not (uv := uv or shutil.which("uv")):
            raise CommandError(
                "--live needs uv or pip, and found neither. Install one."
            )
        name, install = "uv", [uv, "pip", "install", f"--python={sys.executable}"]
        install.append("--python-platform=wasm32-pyodide2024")
    else:
        name, install = "pip", [sys.executable, "-m", "pip", "install", "--no-compile"]
        install.append("--platform=any")
    options = ["--quiet", "--no-deps", "--require-hashes", "--only-binary=:all:"]
    options += [f"--python-version={PYTHON}", f"--target={folder}"]
    run(
        [*install, *options, "-r", WHEELS],
        f"{name} could not download the browser's Python packages. "
        "Is the network up? It said: {}",
    )
