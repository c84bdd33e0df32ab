"""The mistakes that any iterator class can make."""

import ast
import inspect
from contextlib import suppress
from typing import Any

from coro.course.authoring import Miss
from coro.course.checker.quoting import quote

_RETURN_SELF = "An iterator is its own iterator: `__iter__` should `return self`."


def first_values(iterator: Any, most: int = 7) -> list[Any]:
    """What `next` gives, with no call of `__iter__`, which may be wrong as well."""
    values = []
    with suppress(StopIteration):
        for _ in range(most):
            values.append(next(iterator))
    return values


def gives(call: str, values: list[Any], most: int = 7) -> str:
    """Tell the learner of a further trial."""
    more = ", and so on" if len(values) == most else ""
    return f"`{call}` gives {', '.join(map(quote, values)) or 'nothing'}{more}."


def diagnose_protocol(miss: Miss) -> str | None:
    if not inspect.isclass(miss.answer):
        return "This exercise asks for a class, with `__iter__` and `__next__`."
    source, error = miss.source, miss.error
    for method in ("__init__", "__next__", "__iter__"):
        if (
            isinstance(error, TypeError)
            and getattr(miss.answer, method, object.__init__) is object.__init__
        ):
            return f"Your class also needs `{method}`, as a `def` inside the class."
    if inspect.isgeneratorfunction(getattr(miss.answer, "__next__", None)):
        return "`__next__` gives one value for each call: use `return`, not `yield`."
    for call in source.find("next(_)", step := source.function("__next__")):
        name = ast.unparse(call.args[0])
        if name in source.functions[0].__globals__ and not (
            source.has(f"{name} = _", step)
        ):
            return (
                f"`{name}` on line {call.lineno} is a variable from outside your "
                "class. An object keeps its own iterator on `self`."
            )
    given = [miss.actual] if miss.how == "gives" else []
    if any(each is StopIteration or isinstance(each, StopIteration) for each in given):
        return "You return `StopIteration` as a value. It has to be raised."
    if isinstance(source.raised_at(error), ast.Raise):
        return "The only exception that ends a loop quietly is `StopIteration`."
    returns_self = source.has("return self", source.function("__iter__"))
    if not returns_self and (
        miss.expected_tag == "iter" or "non-iterator" in str(error)
    ):
        return _RETURN_SELF
    if miss.expected is StopIteration and miss.how == "gives" and miss.actual is None:
        if not source.has(ast.Raise):
            return "To a `for` loop, `None` is one more value. Raise `StopIteration`."
        return "At the end it returns `None`. Why does it not reach your `raise`?"
    return None
