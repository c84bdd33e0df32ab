"""Telling whether an answer is still the code that the learner was given."""

import ast
import dis
import inspect
import linecache
from types import CodeType

from coro.course.checker.exercise import Exercise
from coro.course.work.definitions import digest


def is_blank(answer: object) -> bool:
    """Whether a function, or each method of a class, has nothing in its body."""
    if inspect.isclass(answer):
        members = _members(answer)
        # With no members of its own, a subclass answers with those of its base.
        return all(map(is_blank, members)) if members else answer.__bases__ == (object,)
    if not inspect.isfunction(answer):
        return False
    code = answer.__code__
    raises = code.co_names == ("NotImplementedError",)
    for op in dis.get_instructions(code):
        if "CONST" in op.opname:
            if op.argval is not None and not raises:
                return False
        elif any(word in op.opname for word in ("FAST", "DEREF", "YIELD", "JUMP")):
            return False
        elif op.opname.startswith(("LOAD", "STORE", "BUILD", "RAISE")) and not raises:
            return False
    return True


def is_stub(exercise: Exercise, answer: object) -> bool:
    """Whether the answer is the exercise's stub, but for comments and layout."""
    codes = _codes(answer)
    if not (exercise.stub and codes):
        return False
    source = "".join(linecache.getlines(codes[0].co_filename))
    if not source:
        # Of code that went through `exec`, Python keeps only what it compiled.
        return codes == _codes(exercise.untouched())
    lines = {code.co_firstlineno for code in codes}
    written = {
        digest([node])
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.stmt)
        # The cell may hold the stub as well, under the answer that replaces it.
        and (getattr(node, "name", "") != exercise.defines or lines <= _lines(node))
    }
    return all(digest([node]) in written for node in ast.parse(exercise.stub).body)


def _members(answer: type) -> list[object]:
    """What the body of a class defines, without what Python adds to every class."""
    return [
        getattr(member, "fget", member)
        for name, member in vars(answer).items()
        if callable(member) or not name.startswith("__")
    ]


def _codes(answer: object) -> list[CodeType]:
    members = _members(answer) if inspect.isclass(answer) else [answer]
    return [member.__code__ for member in members if inspect.isfunction(member)]


def _lines(definition: ast.stmt) -> set[int]:
    return {getattr(node, "lineno", 0) for node in ast.walk(definition)}
