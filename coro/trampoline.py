"""Coroutine stacks: the trampoline, which does by hand what `yield from` does."""

import types
from typing import Any

from coro import mistakes
from coro.coroutines import Driven, Resumable, has_ended, name_of
from coro.requests import Helper, Steps, SysCall, mark_used
from coro.scheduler import Scheduler
from coro.task import Task

DEEPEST = 1_000_000


class retval(SysCall):
    """Yielded inside `stacked`, closes the generator and gives its caller `value`."""

    def __init__(self, value: object) -> None:
        vars(self)["value"] = value  # A repr and a stepper show it under this name.

    @property
    def value(self) -> object:
        """The result. Once it is read, a trampoline has it, even a learner's own."""
        mark_used(self)
        return vars(self)["value"]

    def handle(self, task: Task, scheduler: Scheduler) -> None:
        raise TypeError(
            f"{task.label} yielded retval(), which only a trampoline understands. "
            "Spawn `stacked(generator)`, or write `return value`."
        )


def stacked(generator: Steps) -> Steps:
    """Wrap a generator so that yielding another generator calls it."""
    outermost = mistakes.as_coroutine(generator, "stacked")
    if has_ended(outermost):
        raise mistakes.used_up(outermost, "stacked", "finished")
    wrapper: Any = trampoline(Driven([outermost]))
    wrapper.__name__ = name_of(outermost)
    return wrapper  # type: ignore[no-any-return]


@types.coroutine
def trampoline(stack: list[Resumable]) -> Steps:
    """Run the generator on top of the stack, and pass its ending to the one below."""
    value: Any = None
    error: BaseException | None = None
    closing = 0  # how many generators, from the bottom, close() has yet to unwind

    while stack:
        try:
            yielded = stack[-1].send(value) if error is None else stack[-1].throw(error)
            if isinstance(yielded, retval):
                mark_used(yielded)
                stack[-1].close()
                raise StopIteration(yielded.value)
        except BaseException as ending:
            stack.pop()
            if isinstance(ending, StopIteration):
                value, error = ending.value, None
            else:
                value, error = None, ending
                if isinstance(ending, RecursionError) and len(stack) > 10:
                    ending.__traceback__ = None  # Nobody can read a million lines.
            if 0 < len(stack) < closing:
                # A closed callee's caller is closed next, whatever the callee returned.
                closing = len(stack)
                error = GeneratorExit() if error is None else error
            continue

        value = error = None
        if isinstance(yielded, (types.GeneratorType, Helper)):
            stack.append(iter(yielded))
            if len(stack) > DEEPEST:
                error = RecursionError(f"stacked() is more than {DEEPEST:,} calls deep")
        elif closing > 1:
            closing -= 1
            del stack[closing:]
            error = RuntimeError("generator ignored GeneratorExit")
        else:
            try:
                value = yield yielded
            except BaseException as thrown:
                error = thrown
            closing = len(stack) if isinstance(error, GeneratorExit) else 0

    if error is not None:
        raise error
    return value
