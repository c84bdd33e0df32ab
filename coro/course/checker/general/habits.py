"""Code that other languages would take, and that means something else in Python."""

import ast
import re

from coro.course.checker.miss import Miss
from coro.course.checker.quoting import at
from coro.course.checker.reading import Source
from coro.observe.messages import say


def wrong_super(miss: Miss, model: Source) -> str | None:
    source = miss.source
    if not (node := source.raised_at(miss.error)):
        return None
    if source.has("super._"):
        return say("`super` needs brackets of its own: write `super()`.")
    if isinstance(miss.error, TypeError) and node in source.find("super()._(...)"):
        if node.args and ast.unparse(node.args[0]) == "self":
            return say("`super()` passes `self` by itself. Leave `self` out.")
    if isinstance(miss.error, RecursionError):
        name = (method := source.scope(node)).name
        if model.has(f"super().{name}") and source.has(f"self.{name}(...)", method):
            return say(
                "`self.{name}` calls this same method again. That of the base class "
                "is `super().{name}`.",
                name=name,
            )
    return None


def wrong_except(miss: Miss, model: Source) -> str | None:
    if not str(miss.error).startswith("catching classes that do not inherit"):
        return None
    return say(
        "After `except` comes an exception's class, or a tuple of them, as in "
        "`except (A, B)`."
    )


def means_something_else(miss: Miss, model: Source) -> str | None:
    source = miss.source
    for node in source.find("++_") + source.find("--_"):
        return say(
            "Python has no `++` or `--`, so line {line} leaves that variable as it "
            "was. Write `+= 1` or `-= 1`.",
            line=node.lineno,
        )
    for node in source.find(ast.Assert):
        if isinstance(node.test, ast.Tuple):
            return say(
                "The `assert` on line {line} tests a tuple, which is always true. "
                "Leave out its brackets.",
                line=node.lineno,
            )
    for node in source.find(ast.Constant):
        holes = re.findall(r"{(\w+)}", node.value) if type(node.value) is str else []
        # An f-string, a docstring and `.format` may each have such brackets.
        is_plain = isinstance(source.parent(node), ast.Call | ast.Return | ast.Assign)
        if is_plain and source.variables() & {*holes} and not source.mentions("format"):
            return say(
                "{piece} has no `f` before it, so Python does not fill in the names.",
                piece=at(node),
            )
    return None
