"""Slips that can spoil an answer in any lesson."""

import inspect
import time
from types import CodeType

from coro.course.authoring import Miss

NEEDS_YIELD = "The call should give a generator, so the function needs a `yield`."


def names_in(answer: object) -> set[str]:
    """The globals and attributes that a function, or one inside it, mentions."""
    code = getattr(answer, "__code__", answer)
    if not isinstance(code, CodeType):
        return set()
    return set(code.co_names).union(*map(names_in, code.co_consts))


def slip(miss: Miss) -> str | None:
    """Name a mistake that has nothing to do with the exercise's own subject."""
    answer = miss.answer
    if not inspect.isfunction(answer):
        return None
    names = answer.__code__.co_names
    used = [answer.__globals__.get(name) for name in names]
    if any(each is time.sleep or (each is time and "sleep" in names) for each in used):
        return "`time.sleep` stalls every task. Write `yield coro.sleep(seconds)`."
    if miss.forgotten:
        return "A call such as `coro.sleep(1)` only asks. It must be yielded as well."
    if not inspect.isgeneratorfunction(answer):
        return f"`{answer.__name__}` has no `yield` in it, so it cannot wait."
    return None
