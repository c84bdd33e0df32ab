"""Put the live edition together."""

from coro.commands.live import downloads
from coro.commands.live.kernel import kernel_files
from coro.commands.live.lite import lite_files
from coro.commands.live.trees import under
from coro.commands.material import Course


def build(course: Course) -> dict[str, bytes]:
    """Every file of the live edition, by its path. No lesson is run."""
    downloads.require_tools()
    python = kernel_files({})  # extras, by their paths in site-packages
    return lite_files(course.contents()) | under("python", python)
