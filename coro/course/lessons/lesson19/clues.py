"""What an answer's own code and errors show, for the diagnoses of lesson 19."""

import ast
import inspect
from textwrap import dedent
from traceback import walk_tb
from typing import Any

from coro.course.authoring import Miss

CATCH_A_CANCELLATION = {"BaseException", "CancelledError"}


def nodes(answer: Any, kind: Any) -> list[Any]:
    """The parts of the answer's source that are of this kind."""
    tree = ast.parse(dedent(inspect.getsource(answer)))
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def cancellation_handlers(answer: Any) -> list[ast.ExceptHandler]:
    """The `except` blocks that a `CancelledError` can enter."""
    return [
        handler
        for handler in nodes(answer, ast.ExceptHandler)
        if handler.type is None
        or any(name in ast.unparse(handler.type) for name in CATCH_A_CANCELLATION)
    ]


def holds(node: ast.AST, kind: Any) -> bool:
    return any(isinstance(each, kind) for each in ast.walk(node))


def raised_in(miss: Miss) -> str:
    """The name of the function in which the error arose, if there is one."""
    frames = list(walk_tb(miss.error.__traceback__)) if miss.error else []
    return frames[-1][0].f_code.co_name if frames else ""


def async_slip(miss: Miss) -> str | None:
    """Name a mistake that could spoil any answer that is a coroutine."""
    if inspect.isasyncgenfunction(miss.answer):
        return "A `yield` makes this an async generator. To wait, use only `await`."
    if isinstance(miss.error, TypeError) and not inspect.iscoroutinefunction(
        miss.answer
    ):
        return "This function will be awaited, so define it with `async def`."
    return None
