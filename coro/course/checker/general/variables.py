"""Why a name has no value where it is read."""

import ast
import builtins
import inspect
import keyword
import sys
from typing import Any

from coro.course.checker.general.names import nearest
from coro.course.checker.miss import Miss
from coro.course.checker.reading import Function, Loop, Source
from coro.observe.messages import say


def unknown_name(miss: Miss, model: Source) -> str | None:
    error, source = miss.error, miss.source
    node = source.raised_at(error) if isinstance(error, NameError) else None
    node = getattr(node, "target", node)
    # An error from deeper down only passes through the answer's line.
    if not isinstance(node, ast.Name) or f"'{node.id}'" not in str(error):
        return None
    name = node.id
    if inspect.isclass(miss.answer) and (
        source.has(f"self.{name}") or hasattr(miss.answer, name)
    ):
        return say("`{name}` belongs to the object, so write `self.{name}`.", name=name)
    if isinstance(error, UnboundLocalError):
        return _not_yet_set(source, node)
    return _set_elsewhere(source, model, node) or _misspelt(source, node)


def _not_yet_set(source: Source, node: ast.Name) -> str | None:
    name, function = node.id, source.scope(node)
    stores = source.stores(name, function)
    first = [n for n in stores if not isinstance(source.parent(n), ast.AugAssign)]
    earlier = [each for each in first if each.lineno < node.lineno]
    outer = source.scope(function)
    given = [*source.stores(name), *(a for a in source.find(ast.arg) if a.arg == name)]
    if outer and not earlier and outer in map(source.scope, given):
        return say(
            "`{function}` assigns to `{name}`, so it has a variable of its own with "
            "that name. To use the one in `{outer}`, write `nonlocal {name}`.",
            function=function.name,
            outer=outer.name,
            name=name,
        )
    if name in [each.name for each in source.find(ast.ExceptHandler, function)]:
        return say(
            "Python forgets `{name}` when its `except` clause ends. To use it later, "
            "keep it under another name.",
            name=name,
        )
    if hasattr(builtins, name) and source.has(f"{name}(...)", function):
        return say(
            "Your variable `{name}` hides Python's own `{name}`. Give it another name.",
            name=name,
        )
    if not earlier:
        return say(
            "That line reads `{name}`, but no line above it in `{function}` gives it "
            "a value.",
            name=name,
            function=function.name,
        )
    for block in source.around(earlier[0]):
        if not all(_is_in(each, block) for each in earlier):
            continue
        may_be_skipped = isinstance(block, Loop | ast.If | ast.ExceptHandler)
        if may_be_skipped and not _is_in(node, block):
            return say(
                "`{name}` gets its value only in the block that starts on line {line}. "
                "The line that reads it is outside that block.",
                name=name,
                line=block.lineno,
            )
        if isinstance(block, ast.Try) and any(_is_in(node, b) for b in block.finalbody):
            return say(
                "The `finally` also runs if its `try` ends before `{name}` gets a "
                "value, as after a cancellation. So it cannot count on `{name}`.",
                name=name,
            )
    return None


def _is_in(node: ast.AST, block: ast.AST) -> bool:
    return node in ast.walk(block)


def _set_elsewhere(source: Source, model: Source, node: ast.Name) -> str | None:
    name, known = node.id, source.functions[0].__globals__
    if name in model.functions[0].__globals__:
        return say(
            "`{name}` is not defined yet. Run the cell that imports or defines it.",
            name=name,
        )
    for other in source.find(Function):
        # A parameter of another method may only happen to have the same name.
        is_kept = source.stores(name, other) or other.name == "__init__"
        is_method = isinstance(source.parent(other), ast.ClassDef)
        if is_method and is_kept and name in source.variables(other):
            return say(
                "`{name}` is a variable of `{method}` alone. Only what is kept on "
                "`self` lasts from one method to the next.",
                name=name,
                method=other.name,
            )
    if name in sys.stdlib_module_names and source.has(f"{name}._"):
        return say(
            "Nothing has the name `{name}`. If you mean the module, write `import "
            "{name}`. If it is your own variable, give it a value first.",
            name=name,
        )
    owners = [k for k, v in known.items() if inspect.ismodule(v) and name in vars(v)]
    # A lost variable, such as `error`, may happen to have a name from a module.
    if len(owners) == 1 and (name[0].isupper() or source.has(f"{name}(...)")):
        return say(
            "`{name}` is in the module `{module}`, so write `{module}.{name}`.",
            name=name,
            module=owners[0],
        )
    return None


def _misspelt(source: Source, node: Any) -> str | None:
    if node.id in source.variables():
        return None
    # Any other misspelt keyword is a SyntaxError.
    keywords = keyword.kwlist if isinstance(source.parent(node), ast.Expr) else []
    outside = [*source.functions[0].__globals__, *dir(builtins), *keywords]
    for names in (source.variables(source.scope(node)), outside):
        if near := nearest(node.id, names):
            return say(
                "Nothing has the name `{name}`. Did you mean `{near}`?",
                name=node.id,
                near=near,
            )
    return None
