"""Calls that are not made, not waited for, or waited for in the wrong way."""

import ast
import inspect

from coro.course.checker.general.evidence import (
    Pause,
    is_called,
    is_stored,
    meaning,
    parent,
    scope,
    shown,
)
from coro.course.checker.miss import Miss
from coro.course.checker.reading import Source
from coro.observe.messages import say

_WORDS = {ast.Yield: "yield", ast.YieldFrom: "yield from", ast.Await: "await"}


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
        if isinstance(node, ast.Attribute):
            pattern = f"_.{node.attr}"
        elif callable(meaning(source, node)) or isinstance(
            parent(source, node), ast.Expr
        ):
            pattern = node.id
        else:
            continue
        uses, holder = model.find(pattern), parent(source, node)
        if (
            not uses
            or not all(is_called(model, use) for use in uses)
            or any(map(is_stored, source.find(pattern)))
            # It is called here, or it is handed on and may be called later.
            or isinstance(holder, ast.Call | ast.keyword | ast.Attribute | ast.IfExp)
            or isinstance(holder, ast.Raise | ast.ExceptHandler | ast.arguments)
            or isinstance(holder, ast.arg)
            or not scope(source, node)
            or any(isinstance(parent(model, parent(model, u)), ast.Raise) for u in uses)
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
            return say(
                "On line {line}, {code} has no brackets after it, so it is not called.",
                line=node.lineno,
                code=shown(node),
            )
    return None


def wrong_brackets(miss: Miss, model: Source) -> str | None:
    text = str(miss.error) if isinstance(miss.error, TypeError) else ""
    match miss.source.raised_at(miss.error):
        case ast.Call(value, [_]) if (
            text.startswith(("'dict' ", "'list' ")) and "not callable" in text
        ):
            return say(
                "{code} cannot be called. To get an item, use square brackets.",
                code=shown(value),
            )
        case ast.Call(ast.Attribute(ast.Name("super"))):
            return say("`super` needs brackets of its own: write `super()`.")
    return None


def needless_brackets(miss: Miss, model: Source) -> str | None:
    if not isinstance(miss.error, TypeError) or "not callable" not in str(miss.error):
        return None
    match miss.source.raised_at(miss.error):
        case ast.Call(ast.Attribute(attr=name) as value, []) if model.has(
            f"_.{name}"
        ) and not model.has(f"_.{name}(...)"):
            return say(
                "{code} is a value, not a method. Leave out the brackets.",
                code=shown(value),
            )
    return None


def waits_for_a_plain_value(miss: Miss, model: Source) -> str | None:
    error = miss.error
    node = miss.source.raised_at(error) if isinstance(error, TypeError) else None
    if not error or not isinstance(node, ast.YieldFrom | ast.Await):
        return None
    entry = error.__traceback__
    while entry and entry.tb_next:
        entry = entry.tb_next
    # An error from deeper down only passes through this line.
    if not entry or miss.source.node_at(entry) is not node:
        return None
    if not any(words in str(error) for words in ("is not iterable", "await")):
        return None
    word, value = _WORDS[type(node)], node.value
    ways = _ways(model, value) if isinstance(value, ast.Call) else set()
    if ways == {""}:
        return say(
            "{code} is an ordinary call, and gives nothing to wait for. Leave out the "
            "`{word}`.",
            code=shown(value),
            word=word,
        )
    if ways == {"yield"}:
        return say(
            "{code} gives nothing that `{word}` can wait for. Write a plain `yield` "
            "before it.",
            code=shown(value),
            word=word,
        )
    return None


def never_waited_for(miss: Miss, model: Source) -> str | None:
    source = miss.source
    for call in source.find(ast.Call):
        ways, callee = _ways(model, call), meaning(source, call.func)
        match parent(source, call):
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
        if not ways and inspect.isgeneratorfunction(callee):
            return say(
                "{code} only makes a generator, and nothing ever runs it.",
                code=shown(call),
            )
    return None


def _ways(model: Source, call: ast.Call) -> set[str]:
    """The words that the solution puts before such a call; "" for none."""
    return {
        _WORDS.get(type(parent(model, each)), "")
        for each in model.find(ast.Call)
        if ast.unparse(each.func) == ast.unparse(call.func)
    }
