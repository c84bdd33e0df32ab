"""Whether a thread or a signal might still wake a loop that has nothing to do."""

import concurrent.futures.thread
import signal
import sys
import threading
import traceback
from collections.abc import Collection
from inspect import unwrap

from coro.observe.frames.ownership import is_shown

_POOL = concurrent.futures.thread.__file__


def any_at_work(earlier: Collection[threading.Thread]) -> bool:
    """Of the `earlier` threads, such as a kernel's, only those in the program count."""
    innermost = sys._current_frames()
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        frame = innermost.get(thread.ident or 0)
        stack = traceback.walk_stack(frame) if frame else ()
        files = [each.f_code.co_filename for each, _ in stack]
        if files[:1] == [_POOL] and files.count(_POOL) == 1:
            continue  # a pool's worker, with no job
        if thread not in earlier or _POOL in files or any(map(is_shown, files)):
            return True
    return False


def handles_signals() -> bool:
    """Whether a function of the program's is the handler of some signal."""
    handlers = filter(callable, map(signal.getsignal, signal.valid_signals()))
    functions = (getattr(each, "func", each) for each in map(unwrap, handlers))
    codes = (getattr(function, "__code__", None) for function in functions)
    return any(code and is_shown(code.co_filename) for code in codes)
