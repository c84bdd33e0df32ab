"""Lesson 09's trampolines, on which its exercises and quizzes run.

The lesson's tests hold these copies to the same behaviour as the notebook's.
"""

from types import GeneratorType
from typing import Any

from coro.requests import Steps


class retval:
    def __init__(self, value: object) -> None:
        self.value = value


def is_retval(value: object) -> bool:
    """Whether this is a `retval`, whoever's: a learner's answer uses the notebook's."""
    return type(value).__name__ == "retval"


def resume(generator: Steps, value: object, error: BaseException | None) -> Any:
    try:
        yielded = generator.send(value) if error is None else generator.throw(error)
    except StopIteration as stop:
        return retval(stop.value)
    if is_retval(yielded):
        generator.close()
        return retval(yielded.value)
    return yielded


def simple_trampoline(generator: Steps) -> Steps:
    """The first version, which knows nothing of exceptions."""
    stack, value = [generator], None
    while stack:
        yielded = resume(stack[-1], value, None)
        if isinstance(yielded, GeneratorType):
            stack.append(yielded)
            value = None
        elif isinstance(yielded, retval):
            stack.pop()
            value = yielded.value
        else:
            value = yield yielded
    return value


def trampoline(generator: Steps) -> Steps:
    """The finished version, which passes exceptions to callers and callees."""
    stack, value = [generator], None
    error: BaseException | None = None
    while stack:
        try:
            yielded = resume(stack[-1], value, error)
        except BaseException as raised:
            stack.pop()
            error = raised
            continue
        value = error = None
        if isinstance(yielded, GeneratorType):
            stack.append(yielded)
        elif isinstance(yielded, retval):
            stack.pop()
            value = yielded.value
        else:
            try:
                value = yield yielded
            except BaseException as thrown:
                error = thrown
    if error is not None:
        raise error
    return value
