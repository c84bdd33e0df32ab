"""A small cooperative scheduler, written to be read. Start at `scheduler.py`."""

from typing import Any

from coro import net
from coro.clock import RealClock, TickClock
from coro.errors import Cancelled, ChannelClosed, Deadlock, TaskKilled
from coro.gathering import gather
from coro.policies import FirstCome, Lifo, Policy, Priority, RoundRobin, Shuffle
from coro.requests import SysCall
from coro.scheduler import Scheduler
from coro.sync import Channel, Lock
from coro.syscalls import fork, getpid, kill, sleep, wait, wait_readable, wait_writable
from coro.task import State, Task
from coro.timeouts import timeout
from coro.trampoline import retval, stacked

__all__ = [
    "Cancelled",
    "Channel",
    "ChannelClosed",
    "Deadlock",
    "FirstCome",
    "Lifo",
    "Lock",
    "Policy",
    "Priority",
    "RealClock",
    "RoundRobin",
    "Scheduler",
    "Shuffle",
    "State",
    "SysCall",
    "Task",
    "TaskKilled",
    "TickClock",
    "fork",
    "gather",
    "getpid",
    "kill",
    "net",
    "retval",
    "sleep",
    "stacked",
    "timeout",
    "wait",
    "wait_readable",
    "wait_writable",
]


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext coro` calls this, to add `%%stepper`."""
    shell.extension_manager.load_extension("coro.views.magic")
