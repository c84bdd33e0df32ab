"""Drive a real JupyterLab in Chromium, set up as a learner finds it.

    def test_a_cell_runs(lab):                  # a fixture of tests/slow
        lab.write("demo.ipynb", "6 * 7")
        notebook = lab.open("demo.ipynb")
        notebook.run_all()
        expect(notebook.output(0)).to_have_text("42")
        notebook.save()
        lab.restart()                           # a new server, the same files
        notebook = lab.open("demo.ipynb", theme="dark")

Outside pytest: `with chromium() as browser, Lab(browser, scratch_folder) as lab:`.
"""

import ast
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.error import URLError
from urllib.parse import quote
from urllib.request import Request, urlopen

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120  # seconds; only a failing test waits this long
LAPTOP = (1366, 768)
PROJECTOR = (1280, 720)
THEMES = {"light": "JupyterLab Light", "dark": "JupyterLab Dark"}
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
LAPTOP_NAME = "teacher.test"  # is loopback, but a page cannot tell
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    f"--host-resolver-rules=MAP {LAPTOP_NAME} 127.0.0.1",
]
PANEL = "jupyterapp.shell.currentWidget"

expect.set_options(timeout=30_000)


def find_chromium():
    """The browser that CORO_CHROMIUM names, or else the first on PATH, or None."""
    if setting := os.environ.get("CORO_CHROMIUM"):
        return shutil.which(setting)
    names = ["chromium", "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


def new_page(browser, size=LAPTOP, **options):
    """A page with cookies and storage of its own."""
    page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
    page.set_default_timeout(PATIENCE * 1000)
    return page


def eventually(holds):
    """Like `expect`, for what is not on a page. Too short for JupyterLab's autosave."""
    deadline = time.monotonic() + PATIENCE / 2
    while time.monotonic() < deadline:
        with suppress(ValueError):  # A file is being written.
            if holds():
                return
        time.sleep(0.1)
    assert holds()


def private_jupyter(home):
    """An environment in which Jupyter and IPython keep all their files in `home`."""
    folders = {
        "IPYTHONDIR": "ipython",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
    }
    return os.environ | {name: str(home / folder) for name, folder in folders.items()}


class Lab:
    """A JupyterLab on loopback that serves `scratch/work`, and its open pages.

    `command` starts it and must pass JupyterLab's options on.
    """

    def __init__(self, browser, scratch, command=(sys.executable, "-m", "jupyterlab")):
        self.browser = browser
        self.command = command
        self.folder = scratch / "work"
        self.home = scratch / "jupyter"
        self.log = scratch / "server.log"
        self.env = private_jupyter(self.home)
        self.token = secrets.token_hex()
        self.pages = []
        self.folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        runtime = self.home / "runtime"
        shutil.rmtree(runtime, ignore_errors=True)
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port=0",
            f"--IdentityProvider.token=t{self.token}",
            "--LabApp.expose_app_in_browser=True",
            # These three keep the server from calling out.
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, *options],
                cwd=self.folder,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            # Jupyter writes this page, which sends a browser to it, after its address.
            if any(runtime.glob("jpserver-*-open.html")):
                address = next(runtime.glob("jpserver-*.json"))
                self.url = json.loads(address.read_bytes())["url"]
                with suppress(URLError):  # it starts to listen a moment later
                    urlopen(f"{self.url}api", timeout=PATIENCE).close()
                    return
            time.sleep(0.1)
        self.process.kill()
        raise RuntimeError(f"JupyterLab did not start:\n{self.log.read_text('utf-8')}")

    def stop(self):
        while self.pages:
            self.pages.pop().context.close()
        # Asked this way, the server ends its kernels on every platform.
        shutdown = Request(f"{self.url}api/shutdown?token=t{self.token}", method="POST")
        try:
            urlopen(shutdown, timeout=PATIENCE).close()
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()

    def restart(self):
        """Close every page and start a new server, with the same files and trust."""
        self.stop()
        self.start()

    def write(self, name, *cells):
        """Make a notebook from cells, each a cell or the text of a code cell."""
        cells = [new_code_cell(c) if isinstance(c, str) else c for c in cells]
        notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, self.folder / name)

    def read(self, name):
        return nbformat.read(self.folder / name, as_version=4)

    def open(self, name, *, theme="light", size=LAPTOP):
        """Open a notebook in a new page, and wait for its kernel."""
        url = f"{self.url}lab/tree/{quote(name)}?reset&token=t{self.token}"
        return self.visit(url, theme=theme, size=size)

    def visit(self, url, *, theme="light", size=LAPTOP):
        """Go to an address at which JupyterLab shows a notebook."""
        self.configure("@jupyterlab/apputils-extension:themes", theme=THEMES[theme])
        # The deck remembers that it was presenting.
        self.configure("@deathbeds/jupyterlab-deck:plugin", active=False)
        page = new_page(self.browser, size)
        self.pages.append(page)
        return Notebook(page, url)

    def configure(self, plugin, **settings):
        """Replace a plugin's user settings, for pages that open from now on."""
        path = self.home / f"settings/{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings), encoding="utf-8")


class Notebook:
    """An open notebook. `.page` is Playwright's; `.errors` are uncaught in the page."""

    def __init__(self, page, url):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.goto(url)
        page.wait_for_function(f"window.jupyterapp && {PANEL}?.content?.model?.cells")
        page.evaluate("jupyterapp.restored")
        self.wait_for_kernel()
        page.locator("#jupyterlab-splash").wait_for(state="detached")

    def wait_for_kernel(self):
        kernel = f"{PANEL}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(
            f"{kernel}?.connectionStatus === 'connected' && {kernel}.status === 'idle'"
        )

    def wait_for_tab(self, name):
        """A tab comes to the front a moment after the command that opens it ends."""
        context = f"{PANEL}?.context"
        self.page.wait_for_function(
            f"name => {context}?.path === name && {context}.isReady", arg=name
        )

    def bring_up(self, name):
        self.command("docmanager:open", path=name)
        self.wait_for_tab(name)

    def command(self, name, **args):
        """Carry out a JupyterLab command, such as `notebook:run-cell`, to its end."""
        self.page.evaluate(
            """([name, args, patience]) => Promise.race([
                jupyterapp.commands.execute(name, args).then(() => null),
                new Promise((_, fail) => setTimeout(fail, patience, `${name} hangs`)),
            ])""",
            [name, args, PATIENCE * 1000],
        )

    def select(self, index):
        self.page.evaluate(f"{PANEL}.content.activeCellIndex = {index}")
        self.page.evaluate(f"{PANEL}.content.deselectAll()")

    def run(self, index):
        self.select(index)
        self.command("notebook:run-cell")
        self.wait_for_kernel()

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_for_kernel()

    def evaluate(self, expression):
        """The value of a Python expression in the kernel. It must be a literal."""
        reply = self.page.evaluate(
            f"""value => {PANEL}.sessionContext.session.kernel.requestExecute(
                {{code: "", silent: true, user_expressions: {{value}}}}).done""",
            expression,
        )
        value = reply["content"]["user_expressions"]["value"]
        assert value["status"] == "ok", value
        return ast.literal_eval(value["data"]["text/plain"])

    def save(self):
        self.page.evaluate(f"{PANEL}.context.save()")

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=THEMES[theme])
        body = self.page.locator("body")
        expect(body).to_have_attribute("data-jp-theme-name", THEMES[theme])
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def present(self):
        """Enter deck mode, on the slide of the selected cell."""
        self.command("deck:start")
        self.page.locator(".jp-Deck .jp-deck-mod-visible").first.wait_for()

    @property
    def selected(self):
        return self.page.evaluate(f"{PANEL}.content.activeCellIndex")

    @property
    def contents(self):
        """The notebook as the page holds it, saved or not."""
        text = self.page.evaluate(f"{PANEL}.content.model.toString()")
        return nbformat.reads(text, as_version=4)

    def shown(self, selector):
        """What the notebook in front has. A tab behind it has cells too."""
        return self.page.locator(f".jp-NotebookPanel:not(.lm-mod-hidden) {selector}")

    def cell(self, index):
        """A cell, scrolled into view so that JupyterLab draws it."""
        self.page.evaluate(f"{PANEL}.content.scrollToItem({index}).catch(() => null)")
        return self.shown(f".jp-Cell[data-windowed-list-index='{index}']")

    def output(self, index):
        """What a cell shows, without the records that the page keeps in it."""
        return self.cell(index).locator(".jp-OutputArea-output:not(:has(.coro-record))")

    def close(self):
        """Close the page and end its kernel."""
        self.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        self.page.context.close()
