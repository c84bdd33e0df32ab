"""The `--slow` flag, and how nbval compares a lesson's outputs."""

import gc
from pathlib import Path

from nbval.plugin import IPyNbCell
from refresh import committed_output

SLOW = Path(__file__).with_name("tests") / "slow"


def pytest_addoption(parser):
    parser.addoption(
        "--slow",
        action="store_true",
        help="add tests/slow: the browser, the installs and the reruns of lessons",
    )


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
