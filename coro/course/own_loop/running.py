"""Running a program on a learner's loop, and naming the method that it misses."""

import inspect
import traceback
from collections.abc import Coroutine
from typing import Any

from coro.aio.private import outside_the_running_loop


def run_on(loop: Any, coroutine: Coroutine[Any, Any, object]) -> object:
    """Run the coroutine on the loop, though the notebook's own loop is running."""
    with outside_the_running_loop():
        return loop.run_until_complete(coroutine)


def try_on(loop: Any, coroutine: Coroutine[Any, Any, object]) -> None:
    """As `run_on`, but if the loop lacks a method, print which one."""
    try:
        run_on(loop, coroutine)
    except NotImplementedError as error:
        # The error has no message, so only its traceback has the method's name.
        calls = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
        for code in calls:
            if code.co_qualname.startswith("AbstractEventLoop."):
                name = code.co_name
                break
        else:
            raise
        print(f"NotImplementedError in {name}{inspect.signature(getattr(loop, name))}")
        # A task that could not start would add two warnings to that one line.
        loop.call_exception_handler = lambda details: None
        coroutine.close()
