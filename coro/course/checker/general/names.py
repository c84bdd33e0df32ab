"""Misspelt names, and a forgotten `self`."""

import ast
import builtins
import inspect
import keyword
import sys
from collections import deque

from coro.course.checker.general.evidence import (
    is_stored,
    nearest,
    own,
    parent,
    scope,
    shown,
)
from coro.course.checker.miss import Miss
from coro.course.checker.reading import Function, Loop, Source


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
            short = name.startswith("__") and not near[:2] == near[-2:] == "__"
            ends = ", with two underscores at each end" * short
            return f"Your class has a method `{near}`. Its name must be `{name}`{ends}."
        if (inner := source.function(name)) and (outer := scope(source, inner)):
            return (
                f"`def {name}` is indented too far. It is inside `{outer.name}`, so it "
                "is not a method of the class."
            )
    return None


def missing_self_parameter(miss: Miss, model: Source) -> str | None:
    if not isinstance(miss.error, TypeError | NameError):
        return None
    for method in miss.source.find(Function):
        names = [each.arg for each in method.args.args]
        if (
            isinstance(parent(miss.source, method), ast.ClassDef)
            and not (method.decorator_list or method.args.vararg or "self" in names)
            and (f".{method.name}()" in str(miss.error) or "'self'" in str(miss.error))
            and not (names and miss.source.has(f"{names[0]}._", method))
        ):
            return (
                f"`{method.name}` is a method, so `self` must be its first parameter."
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
            return f"The parameters are in the wrong order. It must be {order}."
        if len(seen) != len(wanted) and f"{right.name}() " in str(miss.error):
            return f"It has the wrong number of parameters. It must be {order}."
    return None


def unknown_name(miss: Miss, model: Source) -> str | None:
    error, source = miss.error, miss.source
    if not isinstance(error, NameError) or not (node := source.raised_at(error)):
        return None
    node = getattr(node, "target", node)
    if not isinstance(node, ast.Name):
        return None
    name, function = node.id, scope(source, node)
    if inspect.isclass(miss.answer) and (
        source.has(f"self.{name}") or hasattr(miss.answer, name)
    ):
        return f"`{name}` belongs to the object, so write `self.{name}`."
    local = {each.arg for each in source.find(ast.arg, function)}
    local |= {each.id for each in source.find(ast.Name, function) if is_stored(each)}
    if isinstance(error, UnboundLocalError):
        stores = [
            parent(source, n) for n in source.find(name, function) if is_stored(n)
        ]
        if all(isinstance(each, ast.For) for each in stores):
            return (
                f"`{name}` gets its value from a `for` loop, which has not run here. "
                "Should that line be inside the loop?"
            )
        looped = source.find(name, Loop)
        if node not in looped and all(
            n in looped for n in source.find(name, function) if is_stored(n)
        ):
            return (
                f"`{name}` gets its value only inside a loop, which has not run here. "
                "Is one of these lines on the wrong side of the loop?"
            )
        only_added_to = all(isinstance(each, ast.AugAssign) for each in stores)
        if only_added_to and (near := nearest(name, local)):
            return f"`{name}` has no value yet on that line. Did you mean `{near}`?"
        return (
            f"That line reads `{name}` before `{function.name}` has given it a value. "
            "Where should it get its first value?"
        )
    if model.has(f"_.{name}") and not inspect.isclass(miss.answer):
        owner = model.find(f"_.{name}")[0]
        if source.has(ast.unparse(owner.value)):
            return f"Nothing has the name `{name}`. Did you mean {shown(owner)}?"
    if name in model.functions[0].__globals__:
        return f"`{name}` is not defined yet. Run the cell that imports or defines it."
    if inspect.isclass(miss.answer) and name in [a.arg for a in source.find(ast.arg)]:
        return (
            f"`{function.name}` gives `{name}` no value. Did you mean the parameter of "
            "another method? Only what is kept on `self` lasts from one method to the "
            "next."
        )
    first = source.functions[0]
    if near := nearest(name, local) or nearest(
        name, [*first.__globals__, *dir(builtins), *keyword.kwlist]
    ):
        return f"Nothing has the name `{name}`. Did you mean `{near}`?"
    if name in sys.stdlib_module_names and source.has(f"{name}._"):
        return (
            f"Nothing has the name `{name}`. If you mean the module, write "
            f"`import {name}`. If it is your own variable, give it a value first."
        )
    return f"Nothing has the name `{name}` here. Which name did you mean?"


def unknown_attribute(miss: Miss, model: Source) -> str | None:
    error, source = miss.error, miss.source
    if not isinstance(error, AttributeError) or not (name := error.name):
        return None
    ours = type(error.obj) is miss.answer
    if ours and (init := source.function("__init__")):
        if any(map(is_stored, source.find(name, init))):
            return (
                f"In `__init__`, `{name} = ...` makes a local variable, which is lost "
                f"when the method ends. Write `self.{name} = ...`."
            )
        if model.has("super().__init__") and not source.has("_.__init__"):
            return (
                "Your `__init__` replaces that of the base class, which never runs. "
                "Call it first, with `super().__init__(...)`."
            )
    others = model.find(f"_.{name}")
    if ours and others and not model.has(f"self.{name}"):
        holder = ast.unparse(others[0].value)
        if holder in [each.arg for each in source.find(ast.arg)]:
            return f"`{name}` belongs to `{holder}`, not to `self`."
    if type(error.obj) is list and hasattr(deque, name):
        return f"That object is a list, and only a `deque` has `{name}`."
    if type(error.obj) in (list, deque) and name in ("push", "add"):
        return f"A list or a `deque` has no `{name}`. Its method is called `append`."
    if near := nearest(name, [each for each in dir(error.obj) if each[:2] != "__"]):
        return (
            f"That object has no `{name}`, but it has `{near}`. Is one of the two "
            "misspelt?"
        )
    if ours and source.has(f"self.{name}") and not hasattr(miss.answer, name):
        stores = [*filter(is_stored, source.find(f"self.{name}"))]
        if not any(scope(source, each).name == "__init__" for each in stores):
            return (
                f"`self.{name}` is read before it has a value: `__init__` does not "
                "set it."
            )
    return None


def lost_assignment(miss: Miss, model: Source) -> str | None:
    """A value is stored under a name that nothing reads, beside one that is read."""
    source = miss.source
    for function in source.find(Function):
        names = source.find(ast.Name, function)
        read = {each.id for each in names if not is_stored(each)}
        for statement in own(source, ast.Assign, function):
            first = statement.targets[0]
            # Unpacking often names values that nobody needs.
            paired = isinstance(statement.value, ast.Tuple)
            for target in getattr(first, "elts", [first]) if paired else [first]:
                if not isinstance(target, ast.Name) or target.id in read:
                    continue
                start = f"{shown(statement)} sets a local variable that nothing reads."
                if source.has(f"self.{target.id}") or model.has(f"self.{target.id}"):
                    return f"{start} Did you mean `self.{target.id}`?"
                if near := nearest(target.id, read - {f"{target.id}s"}):
                    return f"{start} Did you mean `{near}`?"
    known = {each.attr for each in model.find(ast.Attribute)}
    known |= {each.attr for each in source.find(ast.Attribute) if not is_stored(each)}
    for target in source.find(ast.Attribute, ast.Assign):
        if target.attr not in known and (near := nearest(target.attr, known)):
            return (
                f"Nothing reads {shown(target)}, which you set. Did you mean `{near}`?"
            )
    return None
