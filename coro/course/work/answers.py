"""Finding an exercise's answer in a notebook, and the verdict that holds for it."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from coro.course.work.definitions import definitions, fingerprint, opens_definition
from coro.course.work.doubts import doubt_about
from coro.course.work.outline import Lesson, Slot, slots
from coro.course.work.records import Record, has_newer, records_in, time_of
from coro.course.work.saved import Cell, Notebook, code_of
from coro.course.work.statements import ANY, statements, statements_in
from coro.observe.messages import say

Verdict = Literal["passed", "failed", "not started", "not checked"]

_CHECK = re.compile(
    r"""^[^\#\n]*?\bcheck\(\s*
    (?: ["']([^"'\n]+)["'] | ([\w.]+) )  # a name in quotes, or a variable
    \s*,\s* (\w+(?=\s*,?\s*\)))?  # the answer""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Answer:
    """What a notebook holds for one exercise."""

    name: str
    defines: str  # what the learner calls their function or class
    verdict: Verdict
    index: int | None  # of the answer's cell
    source: str  # of that cell
    untouched: bool  # it is the stub, but for comments and layout
    record: Record | None  # only if it judged the answer as it is now
    oddities: tuple[str, ...]  # keys of `oddities()`


def oddities() -> dict[str, str]:
    """What may be odd about an answer, by its key."""
    return {
        "missing": say("the answer's cell is missing"),
        "copied": say("more than one cell holds an answer"),
        "not code": say("the answer is in a Markdown or raw cell"),
        "not python": say("the answer's cell has a syntax error"),
        "untagged": say("the answer's cell has no `exercise` tag"),
        "moved": say("the answer is below its check"),
        "overridden": say("a later cell changes the answer, or something that it uses"),
        "other exercise": say(
            "the verdict is not from the teacher's own copy of the exercise"
        ),
        "no check": say("the cell with the check is missing"),
        "newer": say("a newer version of the course saved the verdict"),
    }


def answers(notebook: Notebook, lesson: Lesson | None) -> list[Answer]:
    """For each exercise of `lesson`, then any other that was checked."""
    asked = {slot.name: slot for slot in lesson.exercises} if lesson else {}
    cells = notebook["cells"]
    for index, cell in enumerate(cells):
        for record in records_in(cell, "verdict"):
            if "file" in record:  # It is about a project; see stages.py.
                continue
            name, judged = record["name"], record["judged"]
            given = [each for _, _, each in _calls(cell) if each]
            given.sort(key=lambda each: each not in judged)
            own = Slot(name, next(iter([*given, *judged]), ""))
            known = slots().get(name, own)
            asked.setdefault(name, known if _checked_in(cells, index, known) else own)
    return [find_answer(notebook, slot) for slot in asked.values()]


def find_answer(notebook: Notebook, slot: Slot) -> Answer:
    """Of several cells: the one that was judged, else the nearest above the check."""
    cells = notebook["cells"]
    given = [_checked_in(cells, index, slot) for index in range(len(cells))]
    checks = [index for index, names in enumerate(given) if names]
    saved = [
        (record, index)
        for index in checks
        for record in records_in(cells[index], "verdict")
        if record["name"] == slot.name
    ]
    saved.sort(key=lambda each: time_of(each[0]), reverse=True)
    names = list(dict.fromkeys([*(n for i in checks for n in given[i]), slot.defines]))
    check = checks[0] if checks else len(cells)

    def candidate(index: int, defines: str) -> Answer:
        cell = cells[index]
        source, known = cell["source"], definitions(cell["source"])
        own = (known or {}).get(defines)
        untouched = slot.is_stub(source, defines)
        about = [
            (record, doubt_about(record, slot, defines, cells, index, at))
            for record, at in saved
            if own and defines in given[at]
            if record["judged"].get(defines, own.fingerprint) == own.fingerprint
        ]
        record = next((record for record, doubt in about if not doubt), None)
        odd = {
            "not code": cell["cell_type"] != "code",
            "not python": known is None,
            "untagged": "exercise" not in cell["metadata"].get("tags", ()),
            "moved": bool(checks) and index > checks[-1],
            **{
                doubt: doubt not in ("", "changed") and not record for _, doubt in about
            },
        }
        # The check may have been given something else, such as a lambda.
        is_unknown = any(r["status"] == "passed" and not r["judged"] for r, _ in saved)
        is_begun = is_unknown or not untouched
        unjudged: Verdict = "not checked" if is_begun else "not started"
        verdict = record["status"] if record else unjudged
        keys = tuple(key for key in odd if odd[key])
        return Answer(
            slot.name, defines, verdict, index, source, untouched, record, keys
        )

    def merit(answer: Answer) -> tuple[object, ...]:
        index = answer.index or 0
        return (
            *(answer.verdict == each for each in ("passed", "failed", "not checked")),
            "not code" not in answer.oddities,
            fingerprint(answer.source, answer.defines) is not None,
            index <= check,
            -abs(check - index),
        )

    found = [
        candidate(index, name)
        for index, cell in enumerate(cells)
        if (name := _answers_as(cell, slot, names, index + 1 in checks)) is not None
    ]
    if not slot.cell:
        # The notebook may use the name for something else, before the task is set.
        above = [i for each in found if (i := each.index or 0) <= check]
        start = max(above if checks else [], default=0)
        found = [each for each in found if (each.index or 0) >= start]
    tried = any(record["status"] != "not started" for record, _ in saved)
    lost: Verdict = "not checked" if tried else "not started"
    nothing = Answer(slot.name, slot.defines, lost, None, "", False, None, ("missing",))
    best = max(found, key=merit, default=nothing)
    more = {
        "copied": len(found) > 1,
        "no check": not checks,
        "newer": any(has_newer(cells[index]) for index in checks),
    }
    return replace(best, oddities=(*best.oddities, *filter(more.get, more)))


def _calls(cell: Cell) -> list[tuple[str, str, str]]:
    """For each check: the exercise's name or its variable, and the answer's name."""
    is_likely = cell["cell_type"] == "code" and "check(" in cell["source"]
    return _CHECK.findall(cell["source"]) if is_likely else []


def _checked_in(cells: list[Cell], index: int, slot: Slot) -> list[str]:
    """The names of the answers that a cell checks against this exercise."""
    saved = [r for r in records_in(cells[index], "verdict") if r["name"] == slot.name]
    # A teacher's exercise may have the name of one of the course's.
    is_namesake = slot.name in slots() and not slot.cell

    def is_ours(name: str, variable: str, answer: str) -> bool:
        if name:
            return name == slot.name and not is_namesake
        if slot.module:
            origin = _origin(variable, cells[: index + 1])
            if origin == f"{slot.module}.{slot.variable}":
                return True
            if (origin, answer) == (slot.variable, slot.defines):  # It is not imported.
                return True
        return not slot.cell and any(answer in record["judged"] for record in saved)

    calls = _calls(cells[index])
    names = [call[2] or slot.defines for call in calls if is_ours(*call)]
    # A verdict shows a check too, unless it may be that of a namesake.
    is_sure = saved and not (calls and slot.name in slots())
    return names or ([slot.defines] if is_sure else [])


def _origin(variable: str, cells: list[Cell]) -> str:
    """A variable's full name, such as "week2.EVENS", by the last import of it."""
    first, dot, rest = variable.partition(".")
    origin = first
    for statement in statements_in(code_of(cells)):
        for name, full_name in statement.imported:
            if name in (first, ANY):
                origin = full_name.replace(ANY, first)
    return origin + dot + rest


def _answers_as(
    cell: Cell, slot: Slot, names: list[str], is_above_check: bool
) -> str | None:
    """The name under which a cell holds an answer, if it holds one."""
    source = cell["source"]
    for name in names:
        if not name or name not in source:
            continue
        is_broken = cell["cell_type"] == "code" and definitions(source) is None
        # Only beside its check is an import the answer, and not the lesson's own.
        is_imported = is_above_check and any(name in s.sets for s in statements(source))
        is_defined = name in (definitions(source) or {})
        if is_defined or is_imported or (is_broken and opens_definition(source, name)):
            return name
    is_tagged = "exercise" in cell["metadata"].get("tags", ())
    has_its_id = slot.cell and cell.get("id") == slot.cell
    is_home = has_its_id or (is_tagged and is_above_check)
    return names[0] if is_home and source.strip() else None
