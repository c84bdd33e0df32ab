"""What lesson 20 needs to run a learner's event loop, to save it, and to chat on it."""

from coro.aio.private import outside_the_running_loop as notebook_loop_set_aside
from coro.course.own_loop.background import start_chat, stop_chat
from coro.course.own_loop.running import run_on, try_on
from coro.course.own_loop.saving import save_loop
from coro.course.own_loop.stages import passes

__all__ = [
    "notebook_loop_set_aside",
    "passes",
    "run_on",
    "save_loop",
    "start_chat",
    "stop_chat",
    "try_on",
]
