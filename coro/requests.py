"""What a task can ask for: a system call, or a helper made of several."""

import sys
import warnings
from collections.abc import Callable, Generator
from functools import wraps
from operator import attrgetter
from typing import Any, ParamSpec, TypeAlias

from coro.coroutines import RESUMABLE, Resumable, is_new, name_of
from coro.task import Task

Steps = Generator[Any, Any, Any]
Runnable: TypeAlias = "Resumable | Request"  # what a task can be made of
Arguments = ParamSpec("Arguments")


class ForgottenCall(RuntimeWarning):
    """A request was made and never yielded. `name` is its name, such as "sleep"."""

    name = ""


class Request:
    """Something that does nothing until it is yielded, and warns if it never is."""

    _word = "yield from"

    def __iter__(self) -> Steps:
        raise NotImplementedError

    def __await__(self) -> Steps:
        return iter(self)

    def _when_dropped(self) -> None:
        if not vars(self) and type(self).__init__ is not object.__init__:
            return  # Its __init__ raised, and that is error enough.
        frame = sys._getframe().f_back
        # Plain code that calls these is driving a task by hand, and was yielded this.
        if frame and not frame.f_code.co_flags & RESUMABLE:
            if {"next", "send", "throw"} & {*frame.f_code.co_names}:
                return
        warning = ForgottenCall(
            f"{name_of(self)}() did nothing, since it never reached a scheduler. "
            f"Did you forget `{self._word}` (or `await`) before it?"
        )
        warning.name = name_of(self)
        warnings.warn(warning, stacklevel=2)

    # Python ignores a Ctrl+C that comes while a `__del__` method runs. So this looks up
    # `_when_dropped`, which `mark_used` replaces with a function that runs no Python.
    __del__ = property(attrgetter("_when_dropped"))


class SysCall(Request):
    """A request to the scheduler. Subclass it and write `handle`."""

    _word = "yield"

    def handle(self, task: Task, scheduler: Any) -> Any:
        """Carry out the call for `task`, and return the answer or block the task."""
        raise NotImplementedError(
            f"{name_of(self)} needs a method handle(self, task, scheduler)."
        )

    def __iter__(self) -> Steps:
        mark_used(self)
        return self._ask()

    def _ask(self) -> Steps:
        return (yield self)

    def __repr__(self) -> str:
        shown = (repr(value) for key, value in vars(self).items() if key[0] != "_")
        return f"{name_of(self)}({', '.join(shown)})"


class Helper(Request):
    """A generator of the runtime's that works after both `yield from` and `await`."""

    def __init__(self, name: str, steps: Steps) -> None:
        self.__name__, self._steps = name, steps

    def __iter__(self) -> Steps:
        if not is_new(self._steps):
            name = self.__name__
            raise ValueError(f"This {name}(...) has been used. Call {name}() again.")
        mark_used(self)
        return self._steps

    def __repr__(self) -> str:
        return f"{name_of(self)}(...)"


def mark_used(request: Request) -> None:
    """Note that it was yielded, so that it does not warn when it is dropped."""
    # A subclass may be a frozen dataclass. `int` is a built-in that does nothing.
    object.__setattr__(request, "_when_dropped", int)


def is_syscall(value: object) -> bool:
    """Whether this is a system call: one of ours, or of a learner's own making."""
    return any(base.__name__ == "SysCall" for base in type(value).__mro__)


def helper(function: Callable[Arguments, Steps]) -> Callable[Arguments, Helper]:
    """Make a generator function return a Helper."""

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Helper:
        return Helper(function.__name__, function(*args, **kwargs))

    return call
