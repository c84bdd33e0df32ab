"""The browser's Python: Pyodide, and the packages that it starts with."""

import gzip
import io
import json
import shutil
from collections.abc import Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from coro.commands.live import downloads
from coro.commands.live.trees import (
    WEB,
    files_in,
    matches,
    package_files,
    words,
    write_all,
)
from coro.languages import language_now

_KERNEL_WHEELS = "share/jupyter/labextensions/@jupyterlite/*/static/pypi"
# These serve JupyterLab's server or page, or are tests, or colour other languages.
_UNUSED = (
    *("bin/*", "etc/*", "share/*", "jupyterl*", ".lock", "*.dist-info/*", "*.pyi"),
    *("*/nbextension/*", "*/tests/*", "IPython/testing/plugin/*", "IPython/sphinx*"),
    "*/labextension/*",
    "pygments/lexers/*",
)
_FOR_THE_KERNEL = ("*/commands/__init__.py", "*/live/__init__.py", "*/live/kernel/*")
_LEXERS = ("__init__", "_mapping", "python", "special", "diff")


def kernel_files(extras: Mapping[str, bytes]) -> dict[str, bytes]:
    """What web/kernel.js starts a kernel from. `extras` join the course's package."""
    pyodide = downloads.pyodide()
    recipe = [downloads.WHEELS, Path(__file__), WEB / "compile.mjs"]
    pins = pyodide.name.encode() + b"".join(path.read_bytes() for path in recipe)
    return {
        **files_in(downloads.kept("python", pins, partial(_pack, pyodide))),
        **files_in(WEB, only=["kernel.js", "mirror.js"]),
        **words(),
        "course.bin": _squeezed(_zip({**_course(), **extras})),
    }


def _pack(pyodide: Path, folder: Path) -> None:
    """Make the files that depend only on what was downloaded."""
    parts = {"library": _unzip(pyodide / "python_stdlib.zip"), "packages": _packages()}
    (folder / "packages.zip").write_bytes(_zip(parts["packages"]))
    downloads.run(
        [shutil.which("node") or "node", WEB / "compile.mjs", pyodide, folder],
        "Node.js could not run Pyodide. Is it version 20 or later? It said: {}",
    )
    for path, code in _unzip(folder / "compiled.zip").items():
        part, _, name = path.partition("/")
        parts[part][name] = code
        # Learners see the standard library's source, in steppers and tracebacks.
        if part == "packages":
            del parts[part][name.removesuffix("c")]
    for archive in folder.glob("*.zip"):
        archive.unlink()
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    packed = {part: _zip(files) for part, files in parts.items()} | {
        "lock": json.dumps(lock).encode(),
        "script": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
    }
    write_all(folder, {f"{name}.bin": _squeezed(v) for name, v in packed.items()})
    # Not every server knows that .mjs is JavaScript.
    shutil.copyfile(pyodide / "pyodide.mjs", folder / "pyodide.js")


def _packages() -> dict[str, bytes]:
    wheels = downloads.wheels()
    files = files_in(wheels, without=_UNUSED)
    lexers = [f"pygments/lexers/{name}.py" for name in _LEXERS]
    files |= files_in(wheels, only=lexers)
    for name, metadata in files_in(wheels, only=["*.dist-info/METADATA"]).items():
        files[name] = metadata.partition(b"\n\n")[0]  # The rest is a README.
    for name in ("pyodide_kernel", "ipykernel"):
        files |= _unzip(next(wheels.glob(f"{_KERNEL_WHEELS}/{name}-*.whl")))
    return files


def _course() -> dict[str, bytes]:
    release = version("coro-course")
    metadata = f"Metadata-Version: 2.1\nName: coro-course\nVersion: {release}\n"
    said = [
        f"*/{language_now()}/{name}.po"
        for name in ("messages", "stepper", "exercises/*")
    ]
    files = {
        name: content
        for name, content in package_files(without=["commands/files/*"]).items()
        if matches(name, [*_FOR_THE_KERNEL, *said])
        or not matches(name, ["coro/commands/*", "*.po"])
    }
    # The page's own questions, and a blank notebook, have no line to set the language.
    files["coro/commands/live/kernel/language.txt"] = language_now().encode()
    return files | {f"coro_course-{release}.dist-info/METADATA": metadata.encode()}


def _zip(files: Mapping[str, bytes]) -> bytes:
    """An archive with no compression and no dates, which is quick to read."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(ZipInfo(name), content)
    return buffer.getvalue()


def _unzip(path: Path) -> dict[str, bytes]:
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _squeezed(content: bytes) -> bytes:
    """Many hosts compress nothing. Some would unpack a file whose name ends in .gz."""
    return gzip.compress(content, mtime=0)
