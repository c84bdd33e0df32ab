"""Build the live edition, serve it, and drive it in Chromium with no other host.

with Host(build(scratch / "site")) as host, Visitor(browser, host) as visitor:
    notebook = visitor.open("06_scheduler.ipynb")   # a Notebook of lab.py
    notebook.run_all()
    notebook = visitor.reload(notebook)             # the same browser storage
    visitor.write("demo.ipynb", "6 * 7")            # a file of this visitor's own
# Leaving a Visitor fails if a page asked another host for anything.
"""

import shutil
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, urlsplit

import nbformat
from lab import KERNEL, LAPTOP, LAPTOP_NAME, PATIENCE, Notebook
from nbformat.v4 import new_code_cell, new_notebook

from coro.commands.live import edition
from coro.commands.live.trees import write_all
from coro.commands.material import read_course

PATH = "/some/class%20room/"


def build(site, course=None, **notebooks):
    """Write only `site/live`, which runs no lesson, and return `site`.

    Each keyword adds NAME.ipynb, from a list of cells or texts of code cells.
    """
    course = course or read_course()
    for name, cells in notebooks.items():
        course.files[f"{name}.ipynb"] = nbformat.writes(_notebook(cells)).encode()
    files = edition.build(course)
    shutil.rmtree(site / "live", ignore_errors=True)
    write_all(site / "live", files)
    return site


def _notebook(cells):
    cells = [new_code_cell(c) if isinstance(c, str) else c for c in cells]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


@contextmanager
def _serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def refuser(asked):
    """A proxy on loopback, which adds each address to `asked` and refuses it."""
    with _serving(_Refuser) as proxy:
        proxy.asked = asked
        yield proxy


class Host:
    """Serves `.site` on loopback under a path, as `python -m http.server` would.

    `.served` has the path and size of each file sent, and `.missing` each 404.
    """

    def __init__(self, site):
        self.site = site
        self.served = []
        self.missing = []

    def __enter__(self):
        self.stack = ExitStack()
        self.server = self.stack.enter_context(_serving(partial(_Handler, self)))
        self.url = f"http://127.0.0.1:{self.server.server_port}{PATH}"
        return self

    def __exit__(self, *error):
        self.stack.close()


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, host, *request):
        self.host = host
        super().__init__(*request, directory=host.site)

    def translate_path(self, path):
        inside = path.startswith(PATH)
        return super().translate_path(path.removeprefix(PATH) if inside else "nothing")

    def send_error(self, code, *details):
        self.host.missing.append(self.path)
        super().send_error(code, *details)

    def copyfile(self, source, output):
        content = source.read()
        self.host.served.append((urlsplit(self.path).path, len(content)))
        try:
            output.write(content)
        except ConnectionError:  # the page was closed
            pass

    def log_message(self, *message):
        pass


class _Refuser(SimpleHTTPRequestHandler):
    """A proxy that lets nothing through. Unlike a route, it sees workers too."""

    def refuse(self):
        # Chromium asks this of its own accord, about any page that has a text field.
        if self.path != "content-autofill.googleapis.com:443":
            self.server.asked.append(self.path)
        self.send_error(403)

    do_GET = do_HEAD = do_POST = do_CONNECT = refuse

    def log_message(self, *message):
        pass


class Visitor:
    """One person's browser, with storage of its own.

    `.elsewhere` has what it asked of other hosts, all of which was refused.
    Unless it is `secure`, it knows the host by a name, as over a classroom's network.
    A page then has no service worker, and none of the APIs that need https.
    """

    def __init__(self, browser, host, size=LAPTOP, *, secure=True, **options):
        self.browser = browser
        self.url = host.url if secure else host.url.replace("127.0.0.1", LAPTOP_NAME)
        self.options = {"viewport": {"width": size[0], "height": size[1]}, **options}
        self.elsewhere = []

    def __enter__(self):
        self.stack = ExitStack()
        port = self.stack.enter_context(refuser(self.elsewhere)).server_port
        proxy = {
            "server": f"http://127.0.0.1:{port}",
            "bypass": urlsplit(self.url).hostname,
        }
        self.context = self.browser.new_context(proxy=proxy, **self.options)
        self.context.set_default_timeout(PATIENCE * 1000)
        return self

    def __exit__(self, kind, *error):
        self.context.close()
        self.stack.close()
        assert kind or self.elsewhere == []

    def address(self, name):
        return f"{self.url}live/lab/index.html?path={quote(name)}"

    def write(self, name, *cells):
        """Put a notebook in this browser's storage. It starts no kernel."""
        with self.context.new_page() as page:
            page.goto(self.address("docs/glossary.md"))
            page.wait_for_function("window.jupyterapp")
            page.evaluate(
                """([name, content]) => jupyterapp.serviceManager.contents
                    .save(name, {type: "notebook", format: "json", content})""",
                [name, _notebook(cells)],
            )

    def open(self, name):
        """Open a notebook in a new page, and wait for its kernel."""
        return Notebook(self.context.new_page(), self.address(name))

    def reload(self, notebook):
        """Load a notebook's page afresh. Its kernel is a new one."""
        return Notebook(notebook.page, notebook.page.url)
