"""Fixtures for tests that drive Chromium; support/lab.py shows how to use them."""

import os
import subprocess
import sys

import pytest
from lab import Lab, chromium, find_chromium, new_page
from live import Host, Visitor


# Playwright keeps an asyncio loop running in this thread, which `asyncio.run` in other
# tests cannot bear, so the browser lasts no longer than a module.
@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("No Chromium found: put it on PATH, or set CORO_CHROMIUM to its path.")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A blank page of a laptop's size."""
    page = new_page(browser)
    yield page
    page.context.close()


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """A JupyterLab that a module's tests share; give each test its own notebook."""
    with Lab(browser, tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture(scope="session")
def exported(tmp_path_factory, worker_id):
    """The whole site, from one `coro export --live` for all workers. Only read it."""
    from filelock import FileLock

    shared = tmp_path_factory.getbasetemp()
    if worker_id != "master":
        shared = shared.parent
    site, said = shared / "网站 site", shared / "export.txt"
    with FileLock(shared / "export.lock"):
        if not said.exists():
            program = "import sys, coro.commands.cli as c; sys.exit(c.main())"
            command = [sys.executable, "-c", program, "export", site, "--live"]
            done = subprocess.run(command, capture_output=True)
            said.write_bytes(done.stderr + b"status %d" % done.returncode)
    assert said.read_text("utf-8") == "status 0"
    return site


@pytest.fixture(scope="module")
def host(exported):
    with Host(exported) as host:
        yield host


@pytest.fixture
def visitor(browser, host):
    """A browser that has never been to the site; support/live.py shows its use."""
    with Visitor(browser, host) as visitor:
        yield visitor
