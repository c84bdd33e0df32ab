"""`check`: run an answer beside the solution, and explain where they part."""

import gc
import inspect
from dataclasses import replace
from typing import Any

from coro.course.checker.advice import spell
from coro.course.checker.attempt import Attempt
from coro.course.checker.by_calls import A_COROUTINE
from coro.course.checker.comparison import compare
from coro.course.checker.exercise import Exercise
from coro.course.checker.general.diagnosis import diagnose
from coro.course.checker.guard.isolation import tried
from coro.course.checker.guard.limits import LINES, SECONDS, Guard
from coro.course.checker.guard.unattended import NobodyThere
from coro.course.checker.judged import judged
from coro.course.checker.miss import Miss, Reach
from coro.course.checker.quoting import own_traceback, plain, quote, where
from coro.course.checker.recorded import Recorded
from coro.course.checker.result import Result
from coro.course.checker.unchanged import is_blank, is_stub
from coro.course.needs_install import NeedsInstall, why_not_the_check
from coro.observe.frames.tracebacks import error_line
from coro.observe.messages import counted, say, together
from coro.observe.trace import Trace
from coro.views.timeline import Picture, picture, side_by_side

# These are worth showing even if they come after the first difference.
_NEVER_PLANNED = (SystemExit, NameError, AttributeError, TypeError)


def verdict(
    exercise: Exercise, answer: object, *, draw: bool = True, by_name: bool = True
) -> Result:
    """What `check` gives. Without `draw`, it has no timeline, which is slow to make.

    `by_name` says whether the calls that it suggests give the exercise by its name.
    """
    spelling = spell(exercise.name if by_name else exercise)
    call = f"check({spelling.expression}, {exercise.defines})"
    advice = say("Leave out the call: `{call}`.", call=call)
    if answer is ... or answer is None:
        # None is also what a call of most answers gives.
        asked = together(say("Written already?"), advice)
        return replace(_not_started(exercise), diagnosis=asked)
    if not callable(answer):
        return Result(
            exercise.name,
            "failed",
            say(
                "`check` needs `{name}` itself, but got {value}.",
                name=exercise.defines,
                value=quote(answer),
            ),
            diagnosis=advice,
        )
    # A generator runs its `finally` when dropped, so dropping needs the guard too.
    kept: list[Attempt] = []
    result = _judge(exercise, answer, kept, draw)

    def drop() -> None:
        kept.clear()
        gc.collect(1 if result.passed else 2)

    tried(drop)
    hint = spelling.asking("hint") if exercise.hints else ""
    return replace(result, hint=hint, about=judged(answer, exercise))


def _judge(exercise: Exercise, answer: Any, kept: list[Attempt], draw: bool) -> Result:
    solution = exercise.solution()
    if not (exercise.probe or exercise.recorded):
        _prove(exercise, solution)
    stages = tuple(stage for stage in exercise.stages if stage)
    searches: list[Reach] = []
    cases, spent = 0, 0.0
    for number, (stage, inputs) in enumerate(exercise.stages.items()):
        for label, case in inputs.items():
            model = model_of(exercise, solution, stage, label)
            if isinstance(model.error, NeedsInstall):
                finding = why_not_the_check(model.error.need)
                return Result(exercise.name, "needs install", finding)
            # Both limits grow with what the solution needs here and now.
            guard = Guard(
                LINES + 20 * model.guard.lines,
                max(SECONDS - spent, 1, 8 * model.guard.seconds),
            )
            attempt = Attempt(exercise, answer, case, guard)
            kept += (model, attempt)
            if difference := compare(model, attempt, stage):
                if not exercise.stub and tried(lambda: is_blank(answer)):
                    return replace(_not_started(exercise), stages=stages)
                result = _explain(exercise, solution, attempt, *difference, draw)
                return replace(result, case=label, stages=stages, reached=number)
            cases, spent = cases + 1, spent + guard.seconds
            searches += attempt.log.searches
    # A search that fell short outweighs any that did not.
    notes = [each.message for each in sorted(searches, key=lambda s: not s.whole)]
    right = counted("Right in its one case.", "Right in all {n:,} cases.", cases)
    finding = together(right, *notes[-1:])
    return Result(exercise.name, "passed", finding, stages=stages, reached=len(stages))


def model_of(exercise: Exercise, solution: Any, stage: str, label: str) -> Attempt:
    """What the solution does in one case, or what it did when it was recorded."""
    guard = Guard(10 * LINES, 20 * SECONDS)
    if exercise.recorded:
        recorded = Recorded.loads(exercise.recorded)
        if (stage, label) not in recorded.runs:
            raise _at_fault(exercise, f"{label} is not a case that was handed out.")
        model = Attempt(exercise, None, None, guard)
        model.log.entries = recorded.entries(stage, label)
        _, guard.lines, guard.seconds = recorded.runs[stage, label]
        return model
    model = Attempt(exercise, solution, exercise.stages[stage][label], guard)
    if model.ending and not isinstance(model.error, NeedsInstall):
        error = model.error
        detail = f"{type(error).__name__}: {error}" if error else model.ending
        detail = model.log.broken.message if model.log.broken else detail
        fault = f"its own solution fails on {label} ({detail})."
        raise _at_fault(exercise, fault) from error
    return model


def _prove(exercise: Exercise, solution: Any) -> None:
    """Make sure that a list of calls can tell a right answer from a wrong one."""
    seen, twin = [], exercise.solution()
    for label in exercise.stages[""]:
        model = model_of(exercise, solution, "", label)
        if found := compare(model, model_of(exercise, twin, "", label), ""):
            raise _at_fault(
                exercise,
                f"its own solution does not pass {label}. {found[1]} A call must give "
                "a plain value that is the same each time.",
            )
        seen += model.log.entries
    if seen and all(each.value is None or each.tag == A_COROUTINE for each in seen):
        raise _at_fault(
            exercise,
            "each call gives `None`, so an answer that does nothing would pass. End a "
            'call in what it changed, as in "(f(items := [2, 1]), items)".',
        )


def _at_fault(exercise: Exercise, fault: str) -> RuntimeError:
    return RuntimeError(
        f"The exercise {exercise.name!r} is at fault, not your answer: {fault}"
    )


def _explain(
    exercise: Exercise,
    solution: Any,
    attempt: Attempt,
    miss: Miss,
    finding: str,
    draw: bool,
) -> Result:
    detail = error = ""
    if miss.error is not None and (
        miss.kind == "raised" or isinstance(miss.error, _NEVER_PLANNED)
    ):
        detail = own_traceback(miss.error)
        error = plain(error_line(miss.error))
    elif miss.kind == "endless" and attempt.guard.places:
        # The innermost line may be one of the lesson's own, such as in its `Task`.
        own = {function.__code__.co_filename for function in miss.source.functions}
        detail = where(*min(attempt.guard.places, key=lambda at: at[0] not in own))
    elif places := attempt.log.places.get(miss.index):
        # A probe that is written outside the package looks like a learner's code.
        if places[0][0] != getattr(inspect.getmodule(exercise.watch), "__file__", ""):
            detail = where(*places[0])
    if describe := exercise.describe:
        finding = tried(lambda: describe(miss) or finding) or finding
    result = Result(
        exercise.name,
        "failed",
        finding,
        miss=miss.kind,
        detail=detail,
        error=error,
        printed="" if exercise.prints else _first_lines(attempt.output.text),
        warnings=tuple(map(plain, miss.warnings)),
    )
    unchanged = tried(lambda: is_stub(exercise, attempt.answer))
    if unchanged:
        # The symptom is the clue in a hunt for a bug; the diagnosis would end the hunt.
        return replace(result, status="not started")
    return replace(
        result,
        diagnosis=_diagnose(exercise, solution, miss),
        picture=_draw(exercise, solution, attempt, miss) if draw else None,
    )


def _diagnose(exercise: Exercise, solution: Any, miss: Miss) -> str:
    if isinstance(miss.error, NobodyThere):
        return say(
            "That line waits for the keyboard, but during a check there is nobody to "
            "type. Take it out: your code gets all that it needs as arguments, and "
            "`print` can show you a value."
        )
    if isinstance(miss.error, SystemExit):
        return say(
            "That line would end the whole program. To end a function, use `return`."
        )
    certain = tried(lambda: diagnose(miss, solution))
    return certain or tried(lambda: exercise.diagnose(miss)) or ""


def _first_lines(text: str) -> str:
    lines = [plain(line, 100) for line in text.splitlines()[:9]]
    return "\n".join(lines if len(lines) <= 8 else [*lines[:8], "…"])


def _not_started(exercise: Exercise) -> Result:
    finding = say(
        "Write `{name}` in the cell above, then run both cells.", name=exercise.defines
    )
    return Result(exercise.name, "not started", finding)


def _draw(
    exercise: Exercise, solution: Any, attempt: Attempt, miss: Miss
) -> Picture | None:
    traces: dict[str, Trace] = {}
    if (broken := attempt.log.broken) and broken.trace:
        traces[say("The schedule that breaks it")] = broken.trace
    elif (trace := exercise.trace) and not attempt.guard.exceeded:

        def both() -> None:
            expected = trace(solution, miss.case)
            yours = trace(miss.answer, miss.case)
            traces.update({say("Expected"): expected, say("Yours"): yours})

        tried(both)
    if not traces or not all(t.steps for t in traces.values()):
        return None
    return picture(side_by_side(traces, x=exercise.x))
