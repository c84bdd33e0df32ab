"""A `yield` or `return` that is missing or misplaced, and lines that do nothing."""

import ast
import inspect
import linecache
import re

from coro.course.checker.miss import Miss
from coro.course.checker.quoting import at, shown
from coro.course.checker.reading import Loop, Source
from coro.observe.messages import say

_YIELDS = ast.Yield | ast.YieldFrom


def no_yield(miss: Miss, model: Source) -> str | None:
    source, answer = miss.source, miss.answer
    if (
        not inspect.isfunction(answer)
        or inspect.iscoroutinefunction(answer)
        or not inspect.isgeneratorfunction(model.functions[0])
        or source.has(_YIELDS)
        # It may hand back an iterator that something else makes.
        or source.has(ast.GeneratorExp)
        or source.has(ast.Call, ast.Return)
        or source.mentions("iter", "map", "filter", "zip", "itertools")
    ):
        return None
    return say(
        "`{answer}` has no `yield` in it, so it is an ordinary function and cannot "
        "pause. It must be a generator function.",
        answer=answer.__name__,
    )


def needless_yield(miss: Miss, model: Source) -> str | None:
    # A solution that returns anything else may give an iterator, as a generator does.
    no_iterator = ast.Constant | ast.Attribute | ast.ListComp | None
    for mine in miss.source.functions:
        right = model.function(mine.__name__)
        if mine is miss.answer:
            right = model.function(model.functions[0].__name__)
        if (
            isinstance(right, ast.FunctionDef)
            and not model.own(_YIELDS, right)
            and all(
                isinstance(r.value, no_iterator) for r in model.own(ast.Return, right)
            )
        ):
            if inspect.isgeneratorfunction(mine):
                return say(
                    "A `yield` makes `{name}` a generator function, so a call runs "
                    "none of it. It must be an ordinary function.",
                    name=mine.__name__,
                )
            if any(f"{mine.__name__}' was never awaited" in w for w in miss.warnings):
                return say(
                    "Nothing awaits `{name}`, so as an `async def` it never runs. It "
                    "must be a plain `def`.",
                    name=mine.__name__,
                )
    return None


def no_return(miss: Miss, model: Source) -> str | None:
    source = miss.source
    got_none = miss.how not in ("", "yields") and miss.actual is None
    if not (got_none or "NoneType" in str(miss.error)):
        return None
    if source.mentions("retval"):  # on a trampoline, it can stand in for `return`
        return None
    for right in model.functions:
        name = right.__name__
        name = name if inspect.isclass(miss.answer) else miss.answer.__name__
        mine, theirs = source.function(name), model.function(right.__name__)
        if (
            mine
            and any(each.value for each in model.own(ast.Return, theirs))
            # A method may use `return` only to leave early.
            and (
                inspect.isfunction(miss.answer)
                or theirs.body[-1] in model.find(ast.Return | ast.Try)
            )
            and not any(each.value for each in source.own(ast.Return, mine))
            and bool(source.own(_YIELDS, mine)) == bool(model.own(_YIELDS, theirs))
        ):
            return say(
                "`{name}` has no `return` with a value, so its result is always "
                "`None`. What should it return?",
                name=name,
            )
    return None


def no_effect(miss: Miss, model: Source) -> str | None:
    for statement in miss.source.find(ast.Expr):
        piece = at(statement)
        match statement.value:
            case ast.Compare(ops=[ast.Eq()]):
                return say(
                    "{piece} only compares. To assign, write one `=`.", piece=piece
                )
            case ast.BinOp() as sum if not miss.source.has(ast.Call | _YIELDS, sum):
                break
            case ast.Call(ast.Name("max" | "min" | "sorted" | "len")):
                break
            case ast.Name(name) | ast.Call(ast.Name(name)) if name.endswith(
                ("Error", "StopIteration")
            ):
                return say(
                    "{piece} does nothing by itself. Should it be raised, or stored?",
                    piece=piece,
                )
    else:
        return None
    return say("{piece} computes a value, but does not store it anywhere.", piece=piece)


def wrong_assignment(miss: Miss, model: Source) -> str | None:
    for statement in miss.source.find(ast.Assign):
        line, target = statement.lineno, statement.targets[0]
        # `self.items = items = []` gives one list a short name on purpose.
        is_shared = [*map(type, statement.targets)] == [type(target)] * 2
        match statement.value:
            case ast.UnaryOp() if sign := _sign_after_equals(miss.source, statement):
                return say(
                    "Line {line} has `={sign}`, which only assigns. Write `{sign}=`.",
                    line=line,
                    sign=sign,
                )
            case ast.List() | ast.Dict() | ast.Call(ast.Name("deque")) if is_shared:
                return say(
                    "{piece} makes one object with two names, so a change to either "
                    "shows in both.",
                    piece=at(statement),
                )
            case ast.Call(ast.Attribute(attr="append" | "sort" | "clear" as name)):
                return say(
                    "`{name}` changes the list itself and returns `None`, so line "
                    "{line} puts `None` in {code}. Leave out the assignment.",
                    name=name,
                    line=line,
                    code=shown(target),
                )
    return None


def _sign_after_equals(source: Source, statement: ast.Assign) -> str | None:
    file, target = source.functions[0].__code__.co_filename, statement.targets[0]
    # Where a variable gets its first value, `=-1` is a negative number.
    is_new = source.find(ast.unparse(target))[0] is target
    turned = r" =(\+|-(?= ))" if is_new else r" =([+-])"
    found = re.search(turned, linecache.getline(file, statement.lineno))
    return found[1] if found else None


def stray_stop(miss: Miss, model: Source) -> str | None:
    # In a coroutine such as `__anext__`, the cure is a different one.
    in_generator = str(miss.error) == "generator raised StopIteration"
    stop = miss.error.__cause__ if miss.error and in_generator else miss.error
    node = miss.source.raised_at(stop) if isinstance(stop, StopIteration) else None
    if in_generator and isinstance(node, ast.Raise):
        return say(
            "A generator must not raise `StopIteration`. To end it, use `return`."
        )
    if not isinstance(node, ast.Call):
        return None
    # In a loop that has its `try`, a second `next` or `send` may be the very mistake.
    loops = [each for each in miss.source.around(node) if isinstance(each, Loop)]
    is_second = any(miss.source.has("StopIteration", loop) for loop in loops)
    if is_second and node not in miss.source.find("_.throw(_)"):
        return None
    if model.has("StopIteration", ast.ExceptHandler):
        return say(
            "{piece} raised `StopIteration`, because the generator ended at that step. "
            "No `try` around that line catches it.",
            piece=at(node),
        )
    return None


def never_reached(miss: Miss, model: Source) -> str | None:
    source = miss.source
    for jump in source.find(ast.Return | ast.Raise | ast.Break | ast.Continue):
        for _, block in ast.iter_fields(source.parent(jump)):
            if isinstance(block, list) and jump in block[:-1]:
                after = block[block.index(jump) + 1]
                # A `yield` that never runs still makes a function a generator function.
                if ast.unparse(after) != "yield":
                    return say(
                        "{code} on line {line} never runs, because it comes straight "
                        "after {other_code}. Check the order and the indentation of "
                        "these lines.",
                        code=shown(after),
                        line=after.lineno,
                        other_code=shown(jump),
                    )
    return None


def returns_in_the_first_round(miss: Miss, model: Source) -> str | None:
    source = miss.source
    if miss.error or miss.how == "raises":
        return None
    for loop in source.find(Loop):
        if (
            isinstance(last := loop.body[-1], ast.Return)
            and not source.has(ast.Continue | ast.Break, loop)
            and not any(isinstance(n, ast.With | ast.Try) for n in source.around(loop))
            and source.scope(loop).name != "__next__"
        ):
            return say(
                "{code} on line {line} is inside the loop, so the function ends in the "
                "loop's first round. Is that what you meant?",
                code=shown(last),
                line=last.lineno,
            )
    return None
