"""Whether another thread might still wake a loop that has nothing to do."""

import concurrent.futures.thread
import sys
import traceback
from collections.abc import Set
from threading import get_ident

from coro.observe.ownership import is_shown


def threads() -> Set[int]:
    return set(sys._current_frames())


def any_at_work(earlier: Set[int]) -> bool:
    """Of the `earlier` threads, such as a kernel's, only those in the program count."""
    for thread, innermost in sys._current_frames().items():
        files = [
            frame.f_code.co_filename for frame, _ in traceback.walk_stack(innermost)
        ]
        pool = concurrent.futures.thread.__file__
        idle = files[0] == pool and files.count(pool) == 1
        if thread != get_ident() and not idle:
            if thread not in earlier or pool in files or any(map(is_shown, files)):
                return True
    return False
