"""How long each lesson's first cell takes in a fresh kernel, beside `import anywidget`.

python benchmarks/first_cell.py [notebooks/NN_name.ipynb ...]
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from coro.commands.execute import execute

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
BARE = "import anywidget"
ROUNDS = 5


def milliseconds(source: str) -> float:
    """The kernel's CPU time for one cell, which other programs hardly affect."""
    sources = [
        "from time import process_time as _now; _start = _now()",
        source,
        "print(_now() - _start)",
    ]
    ran = execute(new_notebook(cells=[new_code_cell(each) for each in sources]))
    return 1000 * float(ran.cells[-1].outputs[0].text)


def first_cell(path: Path) -> str:
    cells = nbformat.read(path, as_version=4).cells
    return str(next(cell.source for cell in cells if cell.cell_type == "code"))


def main() -> None:
    paths = [*map(Path, sys.argv[1:])] or sorted(NOTEBOOKS.glob("*.ipynb"))
    cells = {BARE: BARE} | {path.stem: first_cell(path) for path in paths}
    with tempfile.TemporaryDirectory() as bytecode:
        # The first round compiles each module, which a learner waits for only once.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        _, *rounds = (
            {name: milliseconds(source) for name, source in cells.items()}
            for _ in range(1 + ROUNDS)
        )
    times = {name: statistics.median(each[name] for each in rounds) for name in cells}
    print(f"| First cell | CPU time | Of `{BARE}` |\n|---|---|---|")
    for name, time in times.items():
        print(f"| {name} | {time:.0f} ms | {time / times[BARE]:.2f} |")


if __name__ == "__main__":
    main()
