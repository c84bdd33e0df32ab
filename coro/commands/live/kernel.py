"""The browser's Python: Pyodide, and the packages that it starts with."""

import gzip
import io
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import coro
from coro.commands.live import downloads
from coro.commands.live.trees import WEB, files_in

KERNEL_WHEELS = "share/jupyter/labextensions/@jupyterlite/*/static/pypi"
# These serve JupyterLab's server or page, or are tests, or colour other languages.
_UNUSED = (
    *("bin/*", "etc/*", "share/*", "jupyterl*", ".lock", "*/RECORD"),
    *("*/nbextension/*", "*/tests/*", "IPython/testing/plugin/*", "IPython/sphinx*"),
    *("pygments/lexers/*", "*.pyi"),
)
_LEXERS = ("__init__", "_mapping", "python", "special", "diff")


def kernel_files(extras: Mapping[str, bytes]) -> dict[str, bytes]:
    """What web/kernel.js loads. `extras` join the packages."""
    pyodide = downloads.pyodide()
    with ZipFile(pyodide / "python_stdlib.zip") as archive:
        library = {name: archive.read(name) for name in archive.namelist()}
    packed = {
        "wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "library": _zip(library),
        "packages": _zip(_packages()),
        "course": _zip({**_course(), **extras}),
    }
    # Many hosts compress nothing, and some would unpack a file that ends in .gz.
    files = {f"{k}.bin": gzip.compress(v, 6, mtime=0) for k, v in packed.items()}
    # Not every server knows that .mjs is JavaScript.
    for name in ("pyodide", "pyodide.asm"):
        files[f"{name}.js"] = (pyodide / f"{name}.mjs").read_bytes()
    return files | files_in(WEB, only=["kernel.js"])


def _packages() -> dict[str, bytes]:
    wheels = downloads.wheels()
    files = files_in(wheels, without=_UNUSED)
    files |= files_in(wheels, only=[f"pygments/lexers/{name}.py" for name in _LEXERS])
    for name in ("pyodide_kernel", "ipykernel"):
        with ZipFile(next(wheels.glob(f"{KERNEL_WHEELS}/{name}-*.whl"))) as wheel:
            files |= {name: wheel.read(name) for name in wheel.namelist()}
    return files


def _course() -> dict[str, bytes]:
    package = files_in(Path(coro.__file__).parent, without=["commands/*"])
    release = version("coro-course")
    metadata = f"Metadata-Version: 2.1\nName: coro-course\nVersion: {release}\n"
    return {f"coro/{name}": content for name, content in package.items()} | {
        f"coro_course-{release}.dist-info/METADATA": metadata.encode()
    }


def _zip(files: Mapping[str, bytes]) -> bytes:
    """An archive with no compression and no dates, which is quick to read."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(ZipInfo(name), content)
    return buffer.getvalue()
