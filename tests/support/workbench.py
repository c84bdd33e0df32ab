"""A notebook in real JupyterLab, in which each test shows the stepper that it needs."""

import re
import shutil
from pathlib import Path

from lab import PANEL
from playwright.sync_api import expect

IMPORTS = "from coro import *\nfrom coro.views import *\nfrom programs import *"


def open_notebook(lab, name, *cells, **options):
    """A notebook whose first cell has imported the sample programs."""
    shutil.copy(Path(__file__).with_name("programs.py"), lab.folder)
    lab.write(name, IMPORTS, *cells)
    notebook = lab.open(name, **options)
    notebook.run(0)
    return notebook


def run(notebook, source, cell=1):
    """Put `source` in a cell and run it. Gives the cell's outputs."""
    model = f"{PANEL}.content.model.cells.get({cell}).sharedModel"
    notebook.page.evaluate(f"source => {model}.setSource(source)", source)
    notebook.run(cell)
    return notebook.output(cell)


def show(notebook, source, cell=1):
    return View(run(notebook, source, cell).locator(".coro-stepper"))


class View:
    """One stepper on a page. Calling it finds something inside."""

    def __init__(self, host):
        self.host = host
        self.root = host.locator(".stepper")
        expect(self.root).to_be_visible()
        self.sentence = host.get_by_role("status")

    def __call__(self, selector):
        return self.host.locator(selector)

    def button(self, name):
        return self.host.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def card(self, name):
        return self(".card").filter(
            has=self.host.page.locator(f".chip:text-is('{name}')")
        )

    def is_at(self, step):
        expect(self(".counter")).to_have_text(re.compile(rf"^Step {step:,}( of|$)"))
