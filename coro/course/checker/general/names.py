"""Misspelt methods and attributes, and a forgotten `self`."""

import ast
import inspect
from collections import deque
from collections.abc import Iterable
from difflib import get_close_matches

from coro.course.checker.miss import Miss
from coro.course.checker.quoting import shown
from coro.course.checker.reading import Function, Source
from coro.observe.messages import say


def nearest(name: str, names: Iterable[str]) -> str | None:
    """The name of which `name` looks like a misspelling."""
    bare = {each.lower().strip("_"): each for each in sorted(names) if each != name}
    wanted = name.lower().strip("_")
    close = get_close_matches(wanted, bare, 1, 0.8)
    close += [each for each in bare if sorted(each) == sorted(wanted)]
    return next((bare[n] for n in close if abs(len(n) - len(wanted)) <= 1), None)


def missing_method(miss: Miss, model: Source) -> str | None:
    if not inspect.isclass(miss.answer):
        return None
    source, written = miss.source, vars(miss.answer)
    needed = [function.__name__ for function in model.functions]
    spare = [
        name
        for name, member in written.items()
        if inspect.isfunction(member)
        and name not in needed
        and not source.has(f"_.{name}")
        and not any(hasattr(base, name) for base in miss.answer.__bases__)
    ]
    for name in needed:
        if name in written:
            continue
        if near := nearest(name, spare):
            near = near.removeprefix(f"_{miss.answer.__name__}")
            if name.startswith("__") and not near[:2] == near[-2:] == "__":
                return say(
                    "Your class has a method `{near}`. Its name must be `{name}`, with "
                    "two underscores at each end.",
                    near=near,
                    name=name,
                )
            return say(
                "Your class has a method `{near}`. Its name must be `{name}`.",
                near=near,
                name=name,
            )
        if (inner := source.function(name)) and (outer := source.scope(inner)):
            return say(
                "`def {name}` is indented too far. It is inside `{outer}`, so it is "
                "not a method of the class.",
                name=name,
                outer=outer.name,
            )
    return None


def missing_self_parameter(miss: Miss, model: Source) -> str | None:
    if not isinstance(miss.error, TypeError | NameError):
        return None
    for method in miss.source.find(Function):
        names = [each.arg for each in method.args.args]
        if (
            isinstance(miss.source.parent(method), ast.ClassDef)
            and not (method.decorator_list or method.args.vararg or "self" in names)
            and (f".{method.name}()" in str(miss.error) or "'self'" in str(miss.error))
            and not (names and miss.source.has(f"{names[0]}._", method))
        ):
            return say(
                "`{method}` is a method, so `self` must be its first parameter.",
                method=method.name,
            )
    return None


def swapped_parameters(miss: Miss, model: Source) -> str | None:
    for function in model.functions:
        right = model.function(function.__name__)
        if not (right and (mine := miss.source.function(right.name))):
            continue
        wanted = [each.arg for each in right.args.args]
        seen = [each.arg for each in mine.args.args]
        order = f"`{right.name}({', '.join(wanted)})`"
        if seen != wanted and sorted(seen) == sorted(wanted):
            return say(
                "The parameters are in the wrong order. It must be {order}.",
                order=order,
            )
    return None


def unknown_attribute(miss: Miss, model: Source) -> str | None:
    error, source = miss.error, miss.source
    if not isinstance(error, AttributeError) or not (name := error.name):
        return None
    ours = type(error.obj) is miss.answer
    if ours and (init := source.function("__init__")):
        if source.stores(name, init):
            return say(
                "In `__init__`, `{name} = ...` makes a local variable, which is lost "
                "when the method ends. Write `self.{name} = ...`.",
                name=name,
            )
        if model.has("super().__init__") and not source.has("_.__init__"):
            return say(
                "Your `__init__` replaces that of the base class, which never runs. "
                "Call it first, with `super().__init__(...)`."
            )
    others = model.find(f"_.{name}")
    if ours and others and not model.has(f"self.{name}"):
        holder = ast.unparse(others[0].value)
        if holder in [each.arg for each in source.find(ast.arg)]:
            return say(
                "`{name}` belongs to `{holder}`, not to `self`.",
                name=name,
                holder=holder,
            )
    if type(error.obj) is list and hasattr(deque, name):
        return say("That object is a list, and only a `deque` has `{name}`.", name=name)
    if type(error.obj) in (list, deque) and name in ("push", "add"):
        return say(
            "A list or a `deque` has no `{name}`. Its method is called `append`.",
            name=name,
        )
    # What is read and never called is no misspelling of a method.
    called = source.has(f"_.{name}(...)")
    alike = [
        each
        for each in dir(error.obj)
        if each[:2] != "__" and callable(getattr(type(error.obj), each, None)) <= called
    ]
    if near := nearest(name, alike):
        return say(
            "That object has no `{name}`, but it has `{near}`. Is one of the two "
            "misspelt?",
            name=name,
            near=near,
        )
    if ours and source.has(f"self.{name}") and not called:
        stores = source.stores(f"self.{name}")
        if not stores and (local := source.stores(name)):
            return say(
                "Line {line} sets the local variable `{name}`, but nothing sets "
                "`self.{name}`. To keep a value for another method, store it in "
                "`self`.",
                line=local[0].lineno,
                name=name,
            )
        if not any(source.scope(each).name == "__init__" for each in stores):
            return say(
                "`self.{name}` is read before it has a value: `__init__` does not set "
                "it.",
                name=name,
            )
    return None


def lost_assignment(miss: Miss, model: Source) -> str | None:
    """A value is stored under a name that nothing reads, beside one that is read."""
    source = miss.source
    for function in source.find(Function):
        names = source.find(ast.Name, function)
        read = {each.id for each in names if isinstance(each.ctx, ast.Load)}
        for statement in source.own(ast.Assign, function):
            first = statement.targets[0]
            # Unpacking often names values that nobody needs.
            paired = isinstance(statement.value, ast.Tuple)
            for target in getattr(first, "elts", [first]) if paired else [first]:
                if not isinstance(target, ast.Name) or target.id in read:
                    continue
                near: str | None = f"self.{target.id}"
                if not (
                    source.has(f"self.{target.id}") or model.has(f"self.{target.id}")
                ):
                    # A list is often named after its items, or after what makes them.
                    kin = {f"{target.id}s", target.id.removesuffix("s")}
                    near = nearest(target.id, read - kin)
                if near:
                    return say(
                        "{code} sets a local variable that nothing reads. Did you mean "
                        "`{near}`?",
                        code=shown(statement),
                        near=near,
                    )
    known = {each.attr for each in model.find(ast.Attribute)}
    attributes = source.find(ast.Attribute)
    known |= {each.attr for each in attributes if isinstance(each.ctx, ast.Load)}
    for target in source.find(ast.Attribute, ast.Assign):
        if target.attr not in known and (near := nearest(target.attr, known)):
            return say(
                "Nothing reads {code}, which you set. Did you mean `{near}`?",
                code=shown(target),
                near=near,
            )
    return None


def shared_default(miss: Miss, model: Source) -> str | None:
    """A parameter's default was written as an empty container, and has been filled."""
    for function in miss.source.functions:
        if not (node := miss.source.function(function.__name__)):
            continue
        defaults = zip(node.args.defaults, function.__defaults__ or (), strict=False)
        for written, value in defaults:
            if ast.unparse(written) in ("[]", "{}", "set()", "deque()") and value:
                return say(
                    "The default {code} on line {line} is made only once, so it still "
                    "holds what earlier calls put in it. Use `None` as the default, "
                    "and make a new one inside the function.",
                    code=shown(written),
                    line=written.lineno,
                )
    return None
