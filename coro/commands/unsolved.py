"""Taking the solutions out of a teacher's file, and their work out of a notebook."""

import ast
import inspect
import json
import os
from collections.abc import Iterable
from pathlib import Path

from coro.commands.errors import CommandError, warn
from coro.commands.folders import write_whole, writing_to
from coro.commands.report.syllabus import OwnFile, fault_in, load, prove
from coro.course.authoring import Exercise
from coro.course.checker.by_calls import names_used
from coro.course.checker.check import model_of
from coro.course.checker.judged import mark_from, mark_of
from coro.course.checker.recorded import Recorded
from coro.course.checker.source import tidy
from coro.course.work.answers import find_answer
from coro.course.work.definitions import SCOPES, fingerprint
from coro.course.work.outline import lesson_of
from coro.course.work.saved import Unreadable, read
from coro.course.work.statements import ANY, Statement, statements

WHY = "This copy of the exercise holds no solution. Your teacher has it."


def hand_out(file: Path, notebook: Path, out: Path) -> None:
    prove(own := load(file))
    # Under the name of the teacher's file, the notebook can replace no lesson.
    texts = {file.name: _file(own), f"{file.stem}.ipynb": _notebook(notebook, own)}
    paths = [out / name for name in texts]
    if taken := next(filter(os.path.lexists, paths), None):
        raise CommandError(f"{taken} is in the way. Remove it, or choose another OUT.")
    with writing_to(out):
        for name, text in texts.items():
            write_whole(out / name, text.encode())
    for exercise in own.exercises.values():
        for line in map(str.strip, exercise.code.splitlines()):
            if len(line) < 12 or line in exercise.stub or _is_no_secret(line):
                continue
            in_json = json.dumps(line, ensure_ascii=False)[1:-1]
            for name in (
                n for n, text in texts.items() if line in text or in_json in text
            ):
                warn(f"{out / name} still has this line of {exercise.name}: {line}")
    print(f"Give the students {paths[0]} and {paths[1]}. Keep {file} for the report.")


def _is_no_secret(line: str) -> bool:
    return line.startswith(("import ", "from ", "def ", "async def ", "class "))


def _file(own: OwnFile) -> str:
    """It is written from its syntax tree, so its comments are left behind too."""
    tree = ast.parse(own.path.read_bytes())
    calls = {each: _call_of(each, tree, own) for each in own.exercises.values()}
    for exercise, call in calls.items():
        if exercise.trace:
            raise CommandError(f"the `trace` of {exercise.name} needs its solution.")
        fields = {"code": _blank(exercise), "why": WHY, "prints": exercise.prints}
        call.keywords = [each for each in call.keywords if each.arg not in fields]
        call.keywords += [ast.keyword(k, ast.Constant(v)) for k, v in fields.items()]
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("Exercise") | ast.Attribute(attr="Exercise")):
                if node not in calls.values():
                    raise CommandError(
                        f"no variable holds the exercise at line {node.lineno} of "
                        f"{own.path.name}. Give it one, or remove it."
                    )
    plain = ast.unparse(tree)
    for exercise, call in calls.items():
        copy = mark_from(_blank(exercise), exercise, plain if exercise.probe else "")
        recorded = _record(exercise, copy)
        call.keywords.append(ast.keyword("recorded", ast.Constant(recorded)))
        if not exercise.probe:
            _try_out(exercise, recorded)
    return f"{ast.unparse(tree)}\n"


def _call_of(exercise: Exercise, tree: ast.Module, own: OwnFile) -> ast.Call:
    """A solution that is kept anywhere else would stay in the file."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(_, [ast.Constant(exercise.name)], keywords):
                given = {each.arg: each.value for each in keywords}
                match given.get("code"), given.get("why", ast.Constant("")):
                    case ast.Constant(str(code)), ast.Constant():
                        if tidy(code) == exercise.code:
                            return node
    raise CommandError(
        f"cannot take the solution out of {own.path.name}. Write the name, `code` and "
        f'`why` in quotes in the call itself: Exercise("{exercise.name}", code="...").'
    )


def _blank(exercise: Exercise) -> str:
    """A blank answer, after what the calls themselves take from `code`."""
    calls = [] if exercise.probe else exercise.stages[""].values()
    needed = {name for call in calls for name in names_used(call, "eval")}
    # A diagnosis asks whether the solution is a generator, which the calls show anyway.
    rest = "yield" if inspect.isgeneratorfunction(exercise.solution()) else "..."
    return _head(exercise, rest, needed | {ANY})


def _head(exercise: Exercise, body: str = "...", wanted: Iterable[str] = ()) -> str:
    """The answer with this body, after the code of `wanted` and of its parameters."""
    *_, answer = (n for n in ast.parse(exercise.code).body if isinstance(n, SCOPES))
    answer.body, answer.decorator_list = ast.parse(body).body, []
    if isinstance(answer, ast.ClassDef):
        answer.bases, answer.keywords = [], []
    needed = {*wanted, *Statement(answer, "").takes}
    others = [s for s in statements(exercise.code) if exercise.defines not in s.gives]
    for _ in others:
        needed = needed.union(*(each.takes for each in others if each.gives & needed))
    kept = [each.node for each in others if each.gives & needed]
    return "\n".join(map(ast.unparse, [*kept, answer]))


def _record(exercise: Exercise, copy: str) -> str:
    recorded, solution = Recorded(mark_of(exercise), copy, {}), exercise.solution()
    for stage, cases in exercise.stages.items():
        for label in cases:
            model = model_of(exercise, solution, stage, label)
            entries = [*map(tuple, model.log.entries)]
            recorded.runs[stage, label] = (
                entries,
                model.guard.lines,
                model.guard.seconds,
            )
    try:
        if Recorded.loads(text := recorded.dumps()) == recorded:
            return text
    except Exception:
        pass  # What `pickle` raises depends on the value.
    raise CommandError(
        f"a case of {exercise.name} gives a value that cannot be kept without the "
        "solution. End each case in a plain value, such as a number, a text or a list."
    )


def _try_out(exercise: Exercise, recorded: str) -> None:
    """A call may rest on more of `code` than the statements that set its names."""
    theirs = Exercise(
        exercise.name,
        code=_blank(exercise),
        cases=[*exercise.stages[""].values()],
        given=exercise.given,
        prints=exercise.prints,
        recorded=recorded,
    )
    if fault := fault_in(theirs, solved_by=exercise):
        warn(
            f"your solution of {exercise.name} fails the students' copy. Put what the "
            f"cases use in the cases themselves, or in `given`. {fault}"
        )


def _notebook(path: Path, own: OwnFile) -> str:
    try:
        notebook = read(path)
    except Unreadable as error:
        raise CommandError(f"{path} {error}.") from error
    if lesson := lesson_of(notebook):
        raise CommandError(
            f"{path} is lesson {lesson.name}, which the students have. Put your cells "
            "in a notebook of their own."
        )
    for slot in own.lesson.exercises:
        exercise, checked = own.exercises[slot.name], find_answer(notebook, slot)
        for index, cell in enumerate(notebook["cells"]):
            answers = (
                fingerprint(cell["source"], slot.defines) or index == checked.index
            )
            if answers and not slot.is_stub(cell["source"]):
                cell["source"] = _unanswered(cell["source"], exercise)
                print(f"Cell {index + 1} answered {slot.name}. It has the stub again.")
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    # The saved state of a widget holds what it showed.
    notebook["metadata"].pop("widgets", None)
    return json.dumps(notebook, indent=1, ensure_ascii=False)


def _unanswered(source: str, exercise: Exercise) -> str:
    """The stub, between the imports and the checks that shared the answer's cell."""
    imports = [ast.unparse(each.node) for each in statements(source) if each.imports]
    checks = [
        line
        for each in statements(source)
        if (line := ast.unparse(each.node)).startswith("check(")
    ]
    parts = "\n".join(imports), exercise.stub or _head(exercise), "\n".join(checks)
    return "\n\n\n".join(filter(None, parts))
