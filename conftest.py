"""Make nbval compare live outputs in the form in which lessons are committed."""

from nbval.plugin import IPyNbCell
from refresh import committed_output


def pytest_itemcollected(item):
    if isinstance(item, IPyNbCell):
        compare = item.compare_outputs
        item.compare_outputs = lambda live, saved: compare(
            [committed_output(output) for output in live], saved
        )
        # nbval's five seconds between two messages are too few on a busy machine.
        item.output_timeout = 60
