"""Which code a check judged: the answer as the kernel holds it, not as it is typed."""

import gc
import inspect
import linecache
import re
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.machinery import PathFinder
from traceback import walk_stack
from types import CellType, FunctionType
from typing import Any

from coro.course.checker.exercise import Exercise
from coro.course.checker.recorded import Recorded
from coro.course.work.basis import Names, overrides
from coro.course.work.definitions import definitions, digest, fingerprint, parsed
from coro.course.work.outline import Slot
from coro.course.work.statements import ANY, statements_in


def judged(answer: object, exercise: Exercise) -> dict[str, Any]:
    """The fields of a verdict's record that say what it is about.

    They name no code unless the cells that the kernel has run account for the answer.
    """
    fields = {"judged": {}, "basis": "", "exercise": mark_of(exercise)}
    spaces = (frame.f_globals for frame, _ in walk_stack(None))
    if not (namespace := next((each for each in spaces if "_ih" in each), None)):
        return fields
    cells = namespace["get_ipython"]().history_manager.input_hist_raw
    words = reversed(re.findall(r"\w+", cells[-1]))
    name = next((word for word in words if namespace.get(word) is answer), "")
    names = Names(cells)
    used = names.definitions(name)
    # A cell may have stopped before it reached a definition.
    if any(_is_older(namespace.get(each), each, used[each]) for each in used):
        return fields
    if _rests_on_a_file(name, names, cells, {*namespace}, {*exercise.given}):
        return fields
    reach = names.reach([name, ANY])
    every = statements_in(cells)
    outrun = sorted({each.fingerprint for each in every if overrides(each, reach)})
    return fields | {"judged": used, "basis": names.basis(name), "outrun": outrun}


def _rests_on_a_file(
    answer: str, names: Names, cells: list[str], held: set[str], given: set[str]
) -> bool:
    """The notebook cannot show that a Python file beside it is unchanged."""
    used = [each for name, each in names.reach([answer]).items() if name not in given]
    made = [each.made_by for each in used]
    needed = {name for each in used for name in each.uses}
    if (needed & held) - given - names.keys():
        # The kernel holds a name that no cell spells: `%run` or `import *` has set it.
        every = statements_in(cells)
        if any(ANY in each.now for each in every):
            return True
        made += [each for each in every if ANY in each.sets]
    modules = {name for each in made for name in each.packages}
    return any(PathFinder.find_spec(name, ["."]) for name in modules - {"coro"})


def mark_of(exercise: Exercise) -> str:
    """A fingerprint of a teacher's exercise, of which each student has a copy."""
    home = inspect.getmodule(exercise.probe) if exercise.probe else None
    if home and home.__name__.startswith("coro."):
        return ""
    probe = "".join(linecache.getlines(getattr(home, "__file__", "")))
    mark = mark_from(exercise.code, exercise, re.sub(r", recorded='\S+'", "", probe))
    # The students' copy speaks for the teacher's, unless it has been edited.
    recorded = Recorded.loads(exercise.recorded) if exercise.recorded else None
    return recorded.mark if recorded and recorded.copy == mark else mark


def mark_from(code: str, exercise: Exercise, probe: str) -> str:
    """`probe` is the text of the file that has the probe."""
    labels = f"labels = {[[*cases] for cases in exercise.stages.values()]!a}"
    trees = filter(None, map(parsed, (code, labels, probe)))
    return digest([statement for tree in trees for statement in tree.body])


def slot_of(exercise: Exercise, variable: str = "", module: str = "") -> Slot:
    """For an exercise that is in no lesson, such as a teacher's."""
    stub = fingerprint(exercise.stub, exercise.defines)
    own = variable, module, mark_of(exercise)
    return Slot(exercise.name, exercise.defines, "", (stub,) if stub else (), *own)


def _is_older(value: object, name: str, newest: str) -> bool:
    """Whether the object was made by a definition of `name`, but not by this one."""
    made_by = set()
    for function in _functions(value, set()):
        code = function.__code__
        known = definitions("".join(linecache.getlines(code.co_filename))) or {}
        if name in known and code.co_firstlineno in known[name].lines:
            made_by.add(known[name].fingerprint)
    return bool(made_by) and newest not in made_by


def _functions(value: object, seen: set[int]) -> Iterator[FunctionType]:
    """The functions in a class and its bases, or inside decorators."""
    if id(value) in seen:
        return
    seen.add(id(value))
    parts: Iterable[object] = ()
    if isinstance(value, FunctionType):
        yield value
        parts = value.__closure__ or ()
    elif isinstance(value, type):
        if value.__module__ == "__main__":
            parts = [*vars(value).values(), *value.__bases__]
    elif isinstance(value, CellType | partial | property | staticmethod | classmethod):
        parts = gc.get_referents(value)
    else:
        parts = [inspect.getattr_static(value, "__wrapped__", None)]
    for part in parts:
        yield from _functions(part, seen)
