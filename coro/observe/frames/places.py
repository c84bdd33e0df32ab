"""Where code is, in words that give away none of the user's folders."""

import os
from collections.abc import Iterable, Iterator
from types import CodeType, FrameType

from coro.observe.facts import Place
from coro.observe.frames.ownership import is_shown


def file_name(frame: FrameType) -> str:
    """Its path from the top of its package, such as "shop/db.py". A cell has none."""
    path, scope = frame.f_code.co_filename, frame.f_globals
    if scope.get("__file__") != path:
        return ""
    package = scope.get("__package__")
    folders = len(package.split(".")) if package else 0
    return "/".join(os.path.normpath(path).split(os.sep)[-1 - folders :])


def place_of(innermost_first: Iterable[FrameType]) -> Place | None:
    """The innermost line of the program's, or else the outermost of a library's."""
    frame = None
    for frame in innermost_first:
        if is_shown(frame.f_code.co_filename):
            break
    return frame and Place(file_name(frame), frame.f_lineno or 0, frame.f_code.co_name)


def running_in(frame: FrameType | None, caller: CodeType | None) -> Iterator[FrameType]:
    """The frames from this one out to that of `caller`, which is left out."""
    while frame is not None and frame.f_code is not caller:
        yield frame
        frame = frame.f_back
