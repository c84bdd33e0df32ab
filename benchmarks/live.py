"""A first visit to the live edition's lesson 00, beside a bare JupyterLite's `1 + 1`.

uv run --extra live python benchmarks/live.py [ROUNDS]

Both are served on loopback to a Chromium that has nothing cached. The bare one has the
same JupyterLite, Pyodide and IPython, and starts with its wheels listed in Pyodide's
lock file, which is its quickest way.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from uv import find_uv_bin

from coro.commands.live import downloads

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))
from lab import chromium
from live import Host, Visitor, build

# What JupyterLite's kernel needs, and the live edition does without.
STOCK = ["jedi==0.20.2", "matplotlib-inline==0.2.2", "micropip==0.11.1", "parso==0.8.8"]
STOCK += ["prompt-toolkit==3.0.53", "wcwidth==0.9.6"]
NOT_STOCK = ("anywidget", "ipywidgets", "jupyterl", "psygnal")
KERNEL = "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension"


def add_wheels(pyodide: Path, scratch: Path) -> list[str]:
    """Put the kernel's wheels beside Pyodide and in its lock file, and name them."""
    install = [find_uv_bin(), "pip", "install", "-q", "--no-deps", "--target", scratch]
    subprocess.run([*install, "--python-version", downloads.PYTHON, *STOCK], check=True)
    for package in distributions(path=[str(downloads.wheels()), str(scratch)]):
        if not package.name.startswith(NOT_STOCK):
            name = f"{package.name.replace('-', '_')}-{package.version}"
            with ZipFile(pyodide / f"{name}-py3-none-any.whl", "w", ZIP_DEFLATED) as to:
                for file in package.files:
                    if file.parts[0] not in ("bin", "share", ".."):
                        to.writestr(str(file), file.read_binary())
    for path in (downloads.wheels() / KERNEL).glob("static/pypi/[ip]*.whl"):
        shutil.copy(path, pyodide)

    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    for path in pyodide.glob("*.whl"):
        name, version = path.name.lower().split("-")[:2]
        name = name.replace("_", "-")
        lock["packages"][name] = {
            "name": name,
            "version": version,
            "file_name": path.name,
            "sha256": sha256(path.read_bytes()).hexdigest(),
            "install_dir": "site",
            "package_type": "package",
            "imports": [],
            "depends": [],
        }
    (pyodide / "pyodide-lock.json").write_text(json.dumps(lock))
    return list(lock["packages"])


def build_bare(site: Path) -> Path:
    (site / "files").mkdir(parents=True)
    kernelspec = {"name": "python", "display_name": "Python", "language": "python"}
    cells, metadata = [new_code_cell("1 + 1")], {"kernelspec": kernelspec}
    nbformat.write(new_notebook(cells=cells, metadata=metadata), site / "files/a.ipynb")
    pyodide = shutil.copytree(downloads.pyodide(), site / "pyodide")
    kernel = {
        "pyodideUrl": "./pyodide/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": add_wheels(pyodide, site / "stock")},
    }
    config = {
        "exposeAppInBrowser": True,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
    }
    (site / "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": config}))
    options = {
        "apps": ["lab"],
        "federated_extensions": [str(downloads.wheels() / KERNEL)],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "output_dir": "live",
    }
    (site / "build.json").write_text(json.dumps({"LiteBuildConfig": options}))
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--config=build.json"]
    downloads.run(command, "{}", cwd=site)
    pyodide.rename(site / "live/pyodide")
    return site


def first_visit(site: Path, name: str, shown: str) -> tuple[float, int]:
    """The seconds and the bytes from the link until the first cell shows its output."""
    with chromium() as browser, Host(site) as host, Visitor(browser, host) as visitor:
        start = time.perf_counter()
        notebook = visitor.open(name)
        kinds = [cell.cell_type for cell in notebook.contents.cells]
        notebook.run(kinds.index("code"))
        notebook.page.locator(f".jp-OutputArea-output {shown}").first.wait_for()
        return time.perf_counter() - start, sum(size for _, size in host.served)


def main() -> None:
    rounds = int(sys.argv[1]) if sys.argv[1:] else 5
    with tempfile.TemporaryDirectory() as scratch:
        bare, ours = build_bare(Path(scratch, "bare")), build(Path(scratch, "ours"))
        cases = {
            "Bare JupyterLite, `1 + 1`": (bare, "a.ipynb", "pre:text-is('2')"),
            "Lesson 00's stepper": (ours, "00_start.ipynb", ".coro-stepper .sentence"),
        }
        visits = [
            [first_visit(*case) for case in cases.values()] for _ in range(rounds)
        ]
        print(
            "| First visit | Time | Of bare | Fetched | Folder |\n|---|---|---|---|---|"
        )
        for index, (title, (site, *_)) in enumerate(cases.items()):
            seconds = statistics.median(each[index][0] for each in visits)
            ratio = statistics.median(each[index][0] / each[0][0] for each in visits)
            fetched = max(each[index][1] for each in visits)
            files = [path for path in (site / "live").rglob("*") if path.is_file()]
            folder = sum(path.stat().st_size for path in files)
            print(
                f"| {title} | {seconds:.1f} s | {ratio:.2f} "
                f"| {fetched / 1e6:.1f} MB | {folder / 1e6:.1f} MB |"
            )


if __name__ == "__main__":
    main()
