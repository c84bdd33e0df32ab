"""The mistakes that any iterator class can make."""

import inspect

from coro.course.authoring import Miss

RETURN_SELF = "An iterator is its own iterator: `__iter__` should `return self`."


def diagnose_protocol(miss: Miss) -> str | None:
    """The mistakes that any iterator class can make."""
    if isinstance(getattr(miss.error, "obj", None), miss.answer):
        return "Set each attribute in `__init__`: `next` may come before `iter`."
    if inspect.isgenerator(miss.actual):
        return "`__next__` hands back one value for each call: `return`, not `yield`."
    if miss.how == "gives" and (
        miss.actual is StopIteration or isinstance(miss.actual, StopIteration)
    ):
        return "You return `StopIteration` as a value. It has to be raised."
    return None
