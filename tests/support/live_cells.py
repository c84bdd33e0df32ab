"""One notebook of the live edition, whose cells a test replaces to keep its kernel."""

from contextlib import contextmanager

from lab import PANEL
from live import Visitor
from nbformat.v4 import new_code_cell, new_notebook


@contextmanager
def bench(browser, host):
    with Visitor(browser, host) as visitor:
        yield visitor.open("playground.ipynb")


def fill(notebook, *cells):
    """Put these in place of all cells. Each is a cell, or the text of a code cell."""
    cells = [new_code_cell(c) if isinstance(c, str) else c for c in cells]
    notebook.page.evaluate(
        f"""cells => {{
            const shared = {PANEL}.content.model.sharedModel;
            const old = shared.cells.length;
            shared.insertCells(old, cells);
            shared.deleteCellRange(0, old);
        }}""",
        new_notebook(cells=cells).cells,
    )


def run_cells(notebook, *cells):
    """Run these in place of all cells, and give them back with their outputs."""
    fill(notebook, *cells)
    notebook.run_all()
    return notebook.contents.cells[: len(cells)]


def text_of(cell):
    """What a cell printed, showed and raised."""
    parts = []
    for output in cell.outputs:
        if output.output_type == "stream":
            parts.append(output.text)
        elif output.output_type == "error":
            parts.append(f"{output.ename}: {output.evalue}\n")
        else:
            parts.append(f"{output.data.get('text/plain', '')}\n")
    return "".join(parts)


def said(notebook, source):
    """Run one cell, and give its text."""
    return text_of(run_cells(notebook, source)[0])


def set_off(notebook, source):
    """Run one cell in place of all, and do not wait for it."""
    fill(notebook, source)
    notebook.select(0)
    notebook.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
