"""All that we need of asyncio's private names, so that a new Python breaks one file."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def outside_the_running_loop() -> Iterator[None]:
    """Let a second loop run where one is running already, as in a notebook's cell."""
    loop = asyncio._get_running_loop()
    if loop is None:
        yield
        return
    # From Python 3.14 a thread has one current task, whichever loop it is on.
    if task := asyncio.current_task(loop):
        asyncio.tasks._leave_task(loop, task)
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)
        asyncio.set_event_loop(loop)
        if task:
            asyncio.tasks._enter_task(loop, task)
