"""Run lessons and rewrite them in the form in which they are committed.

python scripts/refresh.py [notebooks/NN_name.ipynb ...]
"""

import argparse
import copy
import sys
from datetime import datetime
from pathlib import Path

import nbformat
import outline
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from coro.commands.execute import execute
from coro.commands.layout import files_beside
from coro.course.work.records import MIME

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
METADATA = {
    "kernelspec": {
        "display_name": "Python 3 (ipykernel)",
        "language": "python",
        "name": "python3",
    },
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
# jupyterlab-deck never shows a cell marked "-", and loses its way among subslides.
SLIDE_TYPES = {"-": "", "subslide": "slide"}


def committed_output(output: NotebookNode) -> NotebookNode:
    """Of a widget keep the text and the picture, which is all that GitHub shows."""
    output = copy.deepcopy(output)
    output.get("data", {}).pop(MIME, None)  # A record is a learner's own.
    marks = output.get("metadata", {}).get("coro", {})
    if marks.get("personal"):
        output.data = {"text/plain": marks["on_the_site"]}
    if marks.get("portable"):
        kept = ("text/plain", "image/png")
        output.data = {kind: output.data[kind] for kind in kept if kind in output.data}
    return output


def committed(notebook: NotebookNode) -> NotebookNode:
    """A copy with nothing in it that depends on the machine, the hour or the editor."""
    notebook = copy.deepcopy(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        for key in set(cell.metadata) - {"slideshow", "tags"}:
            del cell.metadata[key]
        slideshow = cell.metadata.get("slideshow", {})
        if slideshow.get("slide_type") in SLIDE_TYPES:
            slideshow.slide_type = SLIDE_TYPES[slideshow.slide_type]
        if cell.cell_type == "code":
            cell.outputs = [committed_output(output) for output in cell.outputs]
    return notebook


def seconds_taken(notebook: NotebookNode) -> float:
    """The time from the first cell's start to the last one's end."""
    times = [
        datetime.fromisoformat(time)
        for cell in notebook.cells
        for time in cell.metadata.get("execution", {}).values()
    ]
    return (max(times) - min(times)).total_seconds() if times else 0


def refresh(path: Path) -> str:
    """Rewrite one lesson, and say how that went."""
    before = path.read_bytes()
    notebook = nbformat.reads(before.decode("utf-8-sig"), as_version=4)
    notebook = execute(notebook, files_beside(NOTEBOOKS))
    after = f"{nbformat.writes(committed(notebook))}\n".encode()
    if after != before:
        path.write_bytes(after)
    result = "unchanged" if after == before else "rewritten"
    return f"{seconds_taken(notebook):5.1f} s  {result}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("lessons", nargs="*", type=Path, help="default: all of them")
    paths = parser.parse_args().lessons or sorted(NOTEBOOKS.glob("*.ipynb"))
    status = 0
    for path in paths:
        try:
            print(f"{path.name:32}{refresh(path)}", flush=True)
        except (CellExecutionError, OSError) as error:
            print(f"{path.name} is left as it was: {error}", file=sys.stderr)
            status = 1
    outline.write()
    return status


if __name__ == "__main__":
    sys.exit(main())
