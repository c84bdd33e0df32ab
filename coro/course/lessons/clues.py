"""Evidence in an answer's code, for a diagnosis that has already seen a symptom.

None of these is a mistake in every program, so none is a general diagnosis.
"""

import ast
import builtins
from typing import Any

from coro.course.authoring import Loop, Miss, say
from coro.course.checker.quoting import at as at
from coro.course.checker.reading import Pattern, Pause


def first(miss: Miss, *patterns: Pattern, inside: Any = object) -> Any:
    """The first node that matches one of the patterns, or None."""
    return next((n for each in patterns for n in miss.source.find(each, inside)), None)


def dropped(miss: Miss, *calls: str, inside: Any = object) -> str | None:
    """The result of one of these calls, or of waiting for it, is thrown away."""
    source = miss.source
    for node in (node for call in calls for node in source.find(call, inside)):
        if isinstance(source.parent(node), Pause):
            node = source.parent(node)
        if isinstance(source.parent(node), ast.Expr):
            return say(
                "{piece} gives a result, but that line does not keep it or return it.",
                piece=at(node),
            )
    return None


def not_repeated(miss: Miss, *patterns: Pattern) -> str | None:
    """Something that must happen many times stands in no loop."""
    source, node = miss.source, first(miss, *patterns)
    if not node or first(miss, *patterns, inside=Loop) or source.has(ast.comprehension):
        return None
    # Its function may be called many times.
    function = source.scope(node)
    if first(miss, f"{function.name}(...)", inside=Loop) or source.has(
        f"{function.name}(...)", function
    ):
        return None
    return say("{piece} is in no loop, so it runs only once.", piece=at(node))


def wrong_total(miss: Miss, start: object) -> str | None:
    """A total that should begin at `start` and grow in a loop does not."""
    source = miss.source
    for line in source.find("_ = _", Loop):
        name = ast.unparse(line.targets[0])
        is_read = source.find(name, line) != source.stores(name, line)
        if source.has(name, ast.Return) and not is_read:
            if isinstance(line.value, ast.Constant):
                return say(
                    "{piece} is inside the loop, so `{name}` starts again in every "
                    "round.",
                    piece=at(line),
                    name=name,
                )
            if source.has(f"{name} = {start!r}"):
                return say(
                    "{piece} replaces all that `{name}` held so far. To add to it, "
                    "write `+=`.",
                    piece=at(line),
                    name=name,
                )
    return None


def catchers(miss: Miss, error: type[BaseException]) -> list[Any]:
    """The `except` clauses and calls of `suppress` that catch this error."""
    source, found = miss.source, []
    for node in [*source.find(ast.ExceptHandler), *source.find("suppress(...)")]:
        names = getattr(node, "args", None) or [node.type or ast.Name("BaseException")]
        if isinstance(names[0], ast.BoolOp):
            names = names[0].values[:1]
        for name in getattr(names[0], "elts", names):
            kind = source.meaning(name) or vars(builtins).get(ast.unparse(name))
            if isinstance(kind, type | tuple) and issubclass(error, kind):
                found.append(node)
    return found


def or_in_except(miss: Miss) -> str | None:
    for clause in miss.source.find(ast.ExceptHandler):
        if isinstance(clause.type, ast.BoolOp):
            return say(
                "{piece} catches only one kind of error. To catch several, write a "
                "tuple: `except (A, B)`.",
                piece=at(clause),
            )
    return None


def uncaught(miss: Miss, error: type[BaseException]) -> str | None:
    """Nothing catches an error that must be caught."""
    source = miss.source
    # Nothing can be said of a clause that takes its classes from a variable.
    kinds = [
        getattr(clause.type, "id", "") for clause in source.find(ast.ExceptHandler)
    ]
    is_unknown = source.variables() & {*kinds} or source.has("suppress(*_)")
    if is_unknown or catchers(miss, error):
        return None
    return or_in_except(miss) or say(
        "Your code has no `except` that catches `{error}`.", error=error.__name__
    )


def too_wide(miss: Miss, error: type[BaseException]) -> str | None:
    """A clause keeps an error that must go on to the caller."""
    for clause in catchers(miss, error):
        if not isinstance(getattr(clause, "body", [None])[-1], ast.Raise):
            return say(
                "{piece} also catches `{error}`, which must go on to your caller.",
                piece=at(clause),
                error=error.__name__,
            )
    return None


def in_finally(miss: Miss, *patterns: Pattern) -> Any:
    """The first match inside a `finally`, or None."""
    lines = [line for each in miss.source.find(ast.Try) for line in each.finalbody]
    for pattern in patterns:
        for node in miss.source.find(pattern):
            if any(each in lines for each in (node, *miss.source.around(node))):
                return node
    return None


def finally_returns(miss: Miss) -> str | None:
    if node := in_finally(miss, ast.Return):
        return say(
            "{piece} is inside `finally`, so it replaces any result or error that was "
            "on its way out.",
            piece=at(node),
        )
    return None


def leaves_after_an_error(miss: Miss) -> str | None:
    """A loop that should try again is always left by its `except`."""
    for clause in miss.source.find(ast.ExceptHandler, Loop):
        if isinstance(last := clause.body[-1], ast.Break | ast.Return | ast.Raise) and (
            clause in catchers(miss, ConnectionError)
            and not miss.source.has(ast.Continue, clause)
        ):
            return say(
                "{piece} leaves the loop at the first error, so nothing more is tried.",
                piece=at(last),
            )
    for loop in miss.source.find(Loop):
        if isinstance(last := loop.body[-1], ast.Raise | ast.Break):
            if not miss.source.has(ast.Continue, loop):
                return say(
                    "{piece} ends the loop in its first round. Check its indentation.",
                    piece=at(last),
                )
    return None


def not_delegated(miss: Miss, name: str, arguments: str | None = "") -> str | None:
    """`yield from name(arguments)` is miswritten. With None, `name` is a generator."""
    source = miss.source
    right = f"`yield from {name}{'' if arguments is None else f'({arguments})'}`"
    if node := first(miss, f"yield {name}(...)", f"yield {name}"):
        return say(
            "{piece} hands it out, and does not run it. Write {right}.",
            piece=at(node),
            right=right,
        )
    for node in source.find(name if arguments is None else f"{name}(...)"):
        holder = source.parent(node)
        if isinstance(holder, ast.Assign):
            kept = ast.unparse(holder.targets[0])
            if first(miss, f"yield from {kept}", f"for _ in {kept}: ...") or source.has(
                kept, ast.Call
            ):
                continue
        elif not isinstance(holder, ast.Return | ast.AugAssign | ast.BinOp | ast.Expr):
            continue
        return say(
            "{piece} is only a generator, and nothing runs it. Write {right}.",
            piece=at(node),
            right=right,
        )
    return None


def gathers_a_list(miss: Miss) -> str | None:
    for call in miss.source.find("_.gather(_)") + miss.source.find("gather(_)"):
        many = ast.List | ast.ListComp | ast.GeneratorExp | ast.Name
        if isinstance(call.args[0], many) and miss.source.raised_at(miss.error):
            return say(
                "`gather` takes its coroutines one by one, and not in a list. Put a "
                "`*` before the list."
            )
    return None


def not_waited_for(miss: Miss, call: str, word: str) -> str | None:
    """A call is stored or returned as if it were its own result."""
    source = miss.source
    for node in source.find(call):
        match source.parent(node):
            case ast.Assign([ast.Name(name)]) if first(
                miss, f"yield {name}", f"yield from {name}", f"await {name}"
            ):
                continue
            case ast.Assign() | ast.AugAssign() | ast.NamedExpr() | ast.Return():
                return say(
                    "{piece} has no `{word}` before it, so it does not give its "
                    "result.",
                    piece=at(node),
                    word=word,
                )
    return None
