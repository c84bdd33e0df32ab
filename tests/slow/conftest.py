"""Fixtures for tests that drive Chromium; support/lab.py shows how to use them."""

import os

import pytest
from lab import Lab, chromium, find_chromium, new_page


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
