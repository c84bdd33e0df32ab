"""Calls that are not made, not waited for, or waited for in the wrong way."""

import ast
import inspect
import re

from coro.course.checker.miss import Miss
from coro.course.checker.quoting import shown
from coro.course.checker.reading import Pause, Source
from coro.observe.messages import say

_WORDS = {
    ast.Yield: "yield",
    ast.YieldFrom: "yield from",
    ast.Await: "await",
    ast.AsyncWith: "async with",
}


def run_inside_a_coroutine(miss: Miss, model: Source) -> str | None:
    if "asyncio.run() cannot be called from a running" not in str(miss.error):
        return None
    return say(
        "`asyncio.run` starts an event loop, but this code already runs on one. Inside "
        "a coroutine, use `await` to run another."
    )


def missing_brackets(miss: Miss, model: Source) -> str | None:
    source = miss.source
    for node in source.find(ast.Attribute | ast.Name):
        holder = source.parent(node)
        if isinstance(node, ast.Attribute):
            pattern = f"_.{node.attr}"
        elif callable(source.meaning(node)) or isinstance(holder, ast.Expr):
            pattern = node.id
        else:
            continue
        uses = model.find(pattern)
        if (
            not uses
            or len(model.find(f"{pattern}(...)")) < len(uses)
            or model.has(pattern, ast.Raise)
            or source.stores(pattern)
            # It is called here, or it is handed on and may be called later.
            or isinstance(holder, ast.Call | ast.keyword | ast.Attribute | ast.IfExp)
            or isinstance(holder, ast.Raise | ast.ExceptHandler | ast.arguments)
            or not source.scope(node)
        ):
            continue
        kept = [each for each in source.around(node) if isinstance(each, ast.Assign)]
        targets = [n for each in kept for n in ast.walk(each.targets[0])]
        if isinstance(node, ast.Attribute) and any(
            isinstance(each, ast.Attribute) for each in targets
        ):
            continue  # a method is kept for later
        names = [ast.unparse(n) for n in targets if isinstance(n, ast.expr)]
        if not any(source.has(f"{name}(...)") for name in names):
            return _not_called(node, node.lineno)
    return None


def _not_called(function: ast.expr, line: int) -> str:
    return say(
        "On line {line}, {code} has no brackets after it, so it is not called.",
        line=line,
        code=shown(function),
    )


def wrong_brackets(miss: Miss, model: Source) -> str | None:
    called = re.match(r"'(.+)' object is not callable", str(miss.error))
    match miss.source.raised_at(miss.error):
        case ast.Call(value) if called and called[1] == "generator":
            return say(
                "{code} is a generator already, and not a function. It takes no "
                "brackets.",
                code=shown(value),
            )
        case ast.Call(value) if called and called[1] == "coroutine":
            return say(
                "{code} is a coroutine already, and not a function. It takes no "
                "brackets.",
                code=shown(value),
            )
        case ast.Call(value, [_]) if called and called[1] in ("dict", "list"):
            return say(
                "{code} cannot be called. To get an item, use square brackets.",
                code=shown(value),
            )
        case ast.Call(ast.Attribute(attr=name) as value, []) if called:
            if model.has(f"_.{name}") and not model.has(f"_.{name}(...)"):
                return say(
                    "{code} is a value, not a method. Leave out the brackets.",
                    code=shown(value),
                )
    return None


def waits_for_a_plain_value(miss: Miss, model: Source) -> str | None:
    error = miss.error
    refused = re.search("is not iterable|await", str(error))
    if not (isinstance(error, TypeError) and refused):
        return None
    entry = error.__traceback__
    while entry and entry.tb_next:
        entry = entry.tb_next
    # An error from deeper down only passes through the answer's line.
    node = entry and miss.source.node_at(entry)
    if not isinstance(node, ast.YieldFrom | ast.Await):
        return None
    word, value = _WORDS[type(node)], node.value
    ways = _ways(model, value) if isinstance(value, ast.Call) else set()
    never_waits = isinstance(value, ast.Call) and "_nowait" in ast.unparse(value.func)
    if ways == {""} or never_waits:
        return say(
            "{code} is an ordinary call, and gives nothing to wait for. Leave out the "
            "`{word}`.",
            code=shown(value),
            word=word,
        )
    if len(ways) == 1 and word not in ways:
        return say(
            "{code} gives nothing that `{word}` can wait for. It needs `{right}` in "
            "place of `{word}`.",
            code=shown(value),
            word=word,
            right=min(ways),
        )
    if re.search("function|method", str(error)) and not isinstance(value, ast.Call):
        return _not_called(value, node.lineno)
    return None


def never_waited_for(miss: Miss, model: Source) -> str | None:
    source = miss.source
    for call in source.find(ast.Call):
        ways, callee = _ways(model, call), source.meaning(call.func)
        if not ways and _is_a_request(callee):
            function = source.scope(call)
            # A plain function may return a request, for its caller to yield.
            if isinstance(source.parent(call), ast.Expr) or source.own(Pause, function):
                is_async = isinstance(function, ast.AsyncFunctionDef)
                ways = {"await" if is_async else "yield"}
        match source.parent(call):
            case ast.Expr():
                pass
            case ast.Assign([ast.Name(name)]) if ways and (
                ways == {"yield"} or any("never awaited" in w for w in miss.warnings)
            ):
                if source.has(name, Pause) and not source.has(f"_({name})", Pause):
                    continue
                if ways != {"yield"} and source.has(name, ast.Call):
                    continue
            case _:
                continue
        if len(ways) == 1 and "" not in ways:
            (word,) = ways
            return say(
                "{code} on line {line} has no `{word}` before it, so nothing waits for "
                "it. The call alone is not enough.",
                code=shown(call),
                line=call.lineno,
                word=word,
            )
        if not ways and inspect.iscoroutinefunction(callee):
            return say(
                "{code} only makes a coroutine. Without `await`, it never runs.",
                code=shown(call),
            )
        if not ways and inspect.isgeneratorfunction(callee) and not _hands_on(model):
            return say(
                "{code} only makes a generator, and nothing ever runs it.",
                code=shown(call),
            )
    return None


def _is_a_request(callee: object) -> bool:
    """The lessons have a `SysCall` of their own, so only the name is sure."""
    return "SysCall" in [each.__name__ for each in getattr(callee, "__mro__", ())]


def _hands_on(model: Source) -> bool:
    """Whether the solution returns a generator, which is for its caller to run."""
    return any(
        model.has(f"return {each.name}(...)") and model.own(ast.Yield, each)
        for each in model.find(ast.FunctionDef)
    )


def _ways(model: Source, call: ast.Call) -> set[str]:
    """The words that the solution puts before such a call; "" for none."""
    holders = [
        next(n for n in model.around(each) if not isinstance(n, ast.withitem))
        for each in model.find(ast.Call)
        if ast.unparse(each.func) == ast.unparse(call.func)
    ]
    return {_WORDS.get(type(holder), "") for holder in holders}
