"""Run a notebook in a fresh kernel of this environment."""

import copy
import sysconfig
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

import coro
from coro.commands.folders import write_whole
from coro.views.portable import portable_data
from coro.views.stepper.still import add_picture

CELL_TIMEOUT = 120  # seconds


class OwnKernel(KernelSpecManager):
    """Offers only the running Python, since another `python3` may lack the course."""

    def _kernel_dirs_default(self) -> list[str]:
        # With nowhere to look for kernels, Jupyter falls back on the running Python.
        return []


def execute(
    notebook: NotebookNode, files: Mapping[str, bytes] | None = None
) -> NotebookNode:
    """A copy of `notebook` with fresh outputs, and the time at which each cell ran.

    It runs in a scratch folder that holds `files`. An error raises nbclient's
    CellExecutionError, unless its cell is tagged `raises-exception`.
    """
    with fresh_kernel(files or {}) as run:
        return run(notebook)


@contextmanager
def fresh_kernel(
    files: Mapping[str, bytes],
) -> Iterator[Callable[[NotebookNode], NotebookNode]]:
    """Gives a function like `execute`, whose notebooks all run in one kernel."""
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OwnKernel())
    client = NotebookClient(new_notebook(), manager, timeout=CELL_TIMEOUT)
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            write_whole(Path(folder, name), content)
        with client.setup_kernel(
            cwd=folder, stdout=DEVNULL, stderr=DEVNULL, cleanup_kc=True
        ):
            yield partial(_run, client)


def _run(client: NotebookClient, notebook: NotebookNode) -> NotebookNode:
    # `coro start` imports this file too, and must not wait for nbconvert.
    from nbconvert.preprocessors import CoalesceStreamsPreprocessor

    client.nb = notebook = copy.deepcopy(notebook)
    client.reset_execution_trackers()
    # `client.execute` would catch Ctrl+C itself, and turn it into an unrelated error.
    for index, cell in enumerate(notebook.cells):
        client.execute_cell(cell, index, client.code_cells_executed + 1)
    # A kernel cuts prints apart wherever its timer fires.
    CoalesceStreamsPreprocessor().preprocess(notebook, {})
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            if output.output_type == "error":
                output.traceback = [_shorten_paths(t) for t in output.traceback]
    for data in portable_data(notebook):
        add_picture(data)
    return notebook


def _shorten_paths(text: str) -> str:
    """Name files as they are imported, so that the text is the same on any machine."""
    roots = [Path(sysconfig.get_path(name)) for name in ("purelib", "stdlib")]
    for root in [*roots, Path(coro.__file__).parents[1]]:
        # IPython writes the home folder as a tilde.
        for prefix in (str(root), str(root).replace(str(Path.home()), "~", 1)):
            text = text.replace(f"{prefix}/", "").replace(f"{prefix}\\", "")
    return text
