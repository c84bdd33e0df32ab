"""JupyterLite, with the course's files, extensions and settings, and little else."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from coro.commands import layout
from coro.commands.live import downloads
from coro.commands.live.trees import files_in, write_all

ETC = layout.ROOT / "etc"
EXTENSIONS = (
    "@deathbeds/jupyterlab-deck",
    "@deathbeds/jupyterlab-fonts",
    "@jupyter-widgets/jupyterlab-manager",
    "@jupyterlite/pyodide-kernel-extension",
    "anywidget",
)
_UNUSED = ("*.map", "build/fa-*.svg", "build/fa-*.eot", "build/fa-*.ttf", "rspack*")

_KERNEL = {
    "pyodideUrl": "./python/kernel.js",
    "disablePyPIFallback": True,
    # JupyterLite installs each of these, unless it is told that Pyodide starts with it.
    "loadPyodideOptions": {
        "packages": ["micropip", "piplite", "jedi"]
        + ["comm", "ipykernel", "ipython", "pyodide-kernel"]
    },
}


def lite_files(contents: Mapping[str, bytes]) -> dict[str, bytes]:
    """`contents` is a learner's folder."""
    overrides: dict[str, object] = {}
    for path in sorted((ETC / "jupyterlab").glob("*.json")):
        overrides |= json.loads(path.read_bytes())
    config = {
        "exposeAppInBrowser": True,
        "settingsOverrides": overrides,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": _KERNEL},
    }
    shared = downloads.wheels() / "share/jupyter/labextensions"
    extensions = [*(shared / name for name in EXTENSIONS), ETC / "labextension"]
    build = {
        "apps": ["lab"],
        "federated_extensions": [str(path) for path in extensions],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    with TemporaryDirectory() as name:
        scratch = Path(name)
        write_all(scratch / "files", contents)
        settings = {
            "jupyter-lite.json": {"jupyter-config-data": config},
            "build.json": {"LiteBuildConfig": build},
        }
        write_all(scratch, {k: json.dumps(v).encode() for k, v in settings.items()})
        downloads.run(
            [sys.executable, "-m", "jupyterlite_core", "build"]
            + [f"--lite-dir={scratch}", f"--output-dir={scratch / 'out'}"]
            + [f"--config={scratch / 'build.json'}"],
            "JupyterLite could not be built. It said: {}",
            cwd=scratch,
        )
        return files_in(scratch / "out", without=_UNUSED)
