"""`check`: run an answer beside the solution, and explain where they part."""

import dis
import gc
import inspect
from dataclasses import replace
from typing import Any

from coro.course.catalog import lookup
from coro.course.checker.attempt import Attempt
from coro.course.checker.comparison import compare, same
from coro.course.checker.exercise import Exercise
from coro.course.checker.guard.isolation import tried
from coro.course.checker.guard.limits import LINES, SECONDS, Guard
from coro.course.checker.miss import Miss
from coro.course.checker.quoting import own_traceback, plain, quote, where
from coro.course.checker.result import Result
from coro.observe.trace import Trace, count


def check(name: str, answer: object) -> Result:
    """Try `answer` on the cases of an exercise. A wrong answer never raises."""
    exercise = lookup(name)
    if answer is ... or answer is None:
        return _not_started(exercise)
    if not callable(answer):
        return Result(
            name,
            "failed",
            f"`check` needs `{exercise.defines}` itself, but got {quote(answer)}.",
            diagnosis=f'Leave out the call: `check("{name}", {exercise.defines})`.',
        )
    # A generator runs its `finally` when dropped, so dropping needs the guard too.
    kept: list[Attempt] = []
    result = _judge(exercise, answer, kept)

    def drop() -> None:
        kept.clear()
        gc.collect(1 if result.passed else 2)

    tried(drop)
    return result


def _judge(exercise: Exercise, answer: Any, kept: list[Attempt]) -> Result:
    solution = exercise.solution()
    stages = tuple(stage for stage in exercise.stages if stage)
    notes: list[str] = []
    cases, spent = 0, 0.0
    for number, (stage, inputs) in enumerate(exercise.stages.items()):
        for label, case in inputs.items():
            model = _model(exercise, solution, label, case)
            # Both limits grow with what the solution needs here and now.
            guard = Guard(
                LINES + 20 * model.guard.lines,
                max(SECONDS - spent, 1, 8 * model.guard.seconds),
            )
            attempt = Attempt(exercise, answer, case, guard)
            kept += (model, attempt)
            if difference := compare(model, attempt, stage):
                if _is_blank(answer):
                    return replace(_not_started(exercise), stages=stages)
                result = _explain(exercise, solution, attempt, *difference, kept)
                return replace(result, case=label, stages=stages, reached=number)
            cases, spent = cases + 1, spent + guard.seconds
            notes = attempt.log.notes or notes
    finding = " ".join([f"Right in all {count(cases, 'case')}.", *notes[-1:]])
    return Result(exercise.name, "passed", finding, stages=stages, reached=len(stages))


def _model(exercise: Exercise, solution: Any, label: str, case: Any) -> Attempt:
    model = Attempt(exercise, solution, case, Guard(10 * LINES, 20 * SECONDS))
    if model.ending:
        detail = model.log.broken.message if model.log.broken else model.ending
        raise RuntimeError(
            f"The exercise {exercise.name!r} is at fault, not your answer: "
            f"its own solution fails on {label} ({detail})."
        ) from model.error
    return model


def _explain(
    exercise: Exercise,
    solution: Any,
    attempt: Attempt,
    miss: Miss,
    finding: str,
    kept: list[Attempt],
) -> Result:
    detail = ""
    if miss.kind == "raised" and miss.error is not None:
        detail = own_traceback(miss.error)
    elif miss.kind == "endless" and attempt.guard.place:
        detail = where(*attempt.guard.place)
    if describe := exercise.describe:
        finding = tried(lambda: describe(miss) or finding) or finding
    result = Result(
        exercise.name,
        "failed",
        finding,
        detail=detail,
        printed="" if exercise.prints else _first_lines(attempt.output.text),
        warnings=tuple(map(plain, miss.warnings)),
    )
    if _is_untouched(exercise, attempt, kept):
        # The symptom is the clue in a hunt for a bug; the diagnosis would end the hunt.
        return replace(result, status="not started")
    return replace(
        result,
        diagnosis=tried(lambda: exercise.diagnose(miss) or "") or "",
        picture=_draw(exercise, solution, attempt, miss),
    )


def _first_lines(text: str) -> str:
    lines = [plain(line, 100) for line in text.splitlines()[:9]]
    return "\n".join(lines if len(lines) <= 8 else [*lines[:8], "…"])


def _not_started(exercise: Exercise) -> Result:
    finding = f"Write `{exercise.defines}` in the cell above, then run both cells."
    return Result(exercise.name, "not started", finding)


def _is_blank(answer: object) -> bool:
    """Whether a function, or each method of a class, has nothing in its body."""
    if inspect.isclass(answer):
        return all(
            _is_blank(getattr(member, "fget", member))
            for name, member in vars(answer).items()
            if callable(member) or not name.startswith("_")
        )
    if not inspect.isfunction(answer):
        return False
    if answer.__code__.co_names == ("NotImplementedError",):
        return True
    for op in dis.get_instructions(answer):
        if "CONST" in op.opname:
            if op.argval is not None:
                return False
        elif op.opname.startswith(("LOAD", "STORE", "BUILD", "YIELD", "JUMP", "RAISE")):
            return False
    return True


def _is_untouched(exercise: Exercise, attempt: Attempt, kept: list[Attempt]) -> bool:
    """Whether the answer does just what the exercise's stub does, in every case."""
    if not exercise.stub or attempt.guard.exceeded in ("seconds", "memory"):
        return False
    stub = exercise.untouched()
    if attempt.ending == "endless":
        # The learner has waited for one endless run already, so this one is short.
        kept.append(Attempt(exercise, stub, attempt.case, Guard(LINES / 10, 1)))
        return same(kept[-1], attempt)
    for inputs in exercise.stages.values():
        for case in inputs.values():
            given = Attempt(exercise, stub, case, Guard())
            theirs = Attempt(exercise, attempt.answer, case, Guard(seconds=1))
            kept += (given, theirs)
            if not same(given, theirs):
                return False
            if given.ending == "endless":
                return True
    return True


def _draw(exercise: Exercise, solution: Any, attempt: Attempt, miss: Miss) -> bytes:
    traces: dict[str, Trace] = {}
    if (broken := attempt.log.broken) and broken.trace:
        traces["The schedule that breaks it"] = broken.trace
    elif (trace := exercise.trace) and not attempt.guard.exceeded:

        def both() -> None:
            expected = trace(solution, miss.case)
            traces.update(Expected=expected, Yours=trace(miss.answer, miss.case))

        tried(both)
    if not traces or not all(t.steps for t in traces.values()):
        return b""
    # matplotlib takes a second to load, which a passing check need not pay.
    from coro.views import side_by_side
    from coro.views.timeline import png

    return png(side_by_side(traces, x=exercise.x))
