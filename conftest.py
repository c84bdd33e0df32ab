"""The `--slow` flag, and how nbval compares a lesson's outputs."""

import gc
import signal
from pathlib import Path

import pytest
from nbval.plugin import IPyNbCell
from refresh import committed_output

SLOW = Path(__file__).with_name("tests") / "slow"


def pytest_addoption(parser):
    parser.addoption(
        "--slow",
        action="store_true",
        help="add tests/slow: the browser, the installs and the reruns of lessons",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """Spread a plain `pytest` over the cores. A lesson's cells stay on one of them."""
    plain = not (
        config.option.file_or_dir or config.option.keyword or config.option.slow
    )
    if plain and not (config.option.usepdb or hasattr(config, "workerinput")):
        config.option.numprocesses, config.option.dist = "auto", "loadfile"
        config.option.maxprocesses = 4


def pytest_configure():
    # A shell starts a background job deaf to Ctrl+C, which some tests press.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_ignore_collect(collection_path, config):
    return (collection_path == SLOW and not config.getoption("slow")) or None


def pytest_collection_finish():
    # Each `check` collects garbage, which is slow if it has to visit all of Jupyter.
    gc.collect()
    gc.freeze()


def pytest_itemcollected(item):
    """Compare live outputs in the form in which lessons are committed."""
    if isinstance(item, IPyNbCell):
        compare = item.compare_outputs
        item.compare_outputs = lambda live, saved: compare(
            [committed_output(output) for output in live], saved
        )
        # nbval's five seconds between two messages are too few on a busy machine.
        item.output_timeout = 60


@pytest.fixture(autouse=True, scope="module")
def no_garbage_for_the_next_module():
    """A failed task logs its traceback when it is collected.

    On Python 3.11, that breaks any `ast.parse` in the middle of which it happens.
    What is left is frozen, or the checks of each later module would visit it again.
    """
    yield
    gc.collect()
    gc.freeze()
