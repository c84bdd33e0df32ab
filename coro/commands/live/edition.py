"""Put the live edition together."""

from pathlib import Path

from coro.commands.live.kernel import kernel_files
from coro.commands.live.lite import lite_files
from coro.commands.live.trees import under
from coro.commands.material import Course

PLAYGROUND = Path(__file__).with_name("playground.ipynb")


def build(course: Course) -> dict[str, bytes]:
    """Every file of the live edition, by its path. No lesson is run."""
    contents = course.contents() | {PLAYGROUND.name: PLAYGROUND.read_bytes()}
    python = kernel_files({})  # extras, by their paths in site-packages
    return lite_files(contents) | under("python", python)
