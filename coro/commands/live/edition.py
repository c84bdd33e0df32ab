"""Put the live edition together."""

import json
from pathlib import Path

from coro.commands import layout
from coro.commands.live.kernel import kernel_files
from coro.commands.live.lite import lite_files
from coro.commands.live.trees import under
from coro.commands.material import Course
from coro.course.browser import saved

PLAYGROUND = Path(__file__).with_name("playground.ipynb")


def build(course: Course) -> dict[str, bytes]:
    """Every file of the live edition, by its path. No lesson is run."""
    contents = course.contents() | {PLAYGROUND.name: PLAYGROUND.read_bytes()}
    sources = [json.loads(path.read_bytes()) for path in layout.lesson_paths()]
    python = kernel_files({saved.FILE: saved.table(sources)})
    return lite_files(contents) | under("python", python)
