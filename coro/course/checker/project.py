"""Checking a project: a file that the learner writes from nothing, stage by stage."""

import gc
import linecache
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from coro.course.checker.advice import spell
from coro.course.checker.guard.isolation import Output, isolated, tried
from coro.course.checker.guard.limits import Guard
from coro.course.checker.quoting import code, own_traceback, plain, where, why_stopped
from coro.course.checker.result import Result
from coro.course.needs_install import NeedsInstall, why_not_the_check
from coro.course.work.stages import file_fingerprint, text_of
from coro.observe.frames.tracebacks import error_line
from coro.observe.messages import counted, say, together

MODULE = "<project>"  # It is not "__main__", so the file does not start its program.
SECONDS = 6  # for one trial, which may wait for real sockets

# Runs the file from its top, and gives its names.
Load = Callable[[], dict[str, Any]]
Trial = Callable[[Load], object]


@dataclass(eq=False)
class Breach(Exception):
    """What the program did, and the number of the rule that says otherwise."""

    rule: str
    finding: str
    detail: str = ""
    error: BaseException | None = None


@dataclass(eq=False)
class Stage:
    """Some rules of a specification. A case is one trial, or one for each schedule."""

    name: str
    _: KW_ONLY
    cases: Mapping[str, Trial | Sequence[Trial]]
    hints: Sequence[str]
    code: str  # a whole file that passes every stage
    why: str


def stage_verdict(stage: Stage, file: object) -> Result:
    """What `check` gives for the file as it is saved now. It is only read."""
    if not isinstance(file, str | os.PathLike):
        finding = say("This check needs the name of your file, in quotes.")
        return Result(stage.name, "not started", finding, about={"file": ""})
    path = Path(file)
    name, text = path.as_posix(), text_of(path)
    if text is None or not text.strip():
        finding = say(
            "Write your program in {file}, beside this notebook. Save it, then run "
            "this cell again.",
            file=code(path.name),
        )
        return Result(stage.name, "not started", finding, about={"file": name})
    result = _judge(stage, _loader(text, path.name))
    tried(gc.collect)  # What a run leaves behind may complain as it is dropped.
    about = {"file": name, "judged": {name: file_fingerprint(text)}}
    return replace(result, hint=spell(stage.name).asking("hint"), about=about)


def _loader(text: str, name: str) -> Load:
    filename = f"<{name}>"
    linecache.cache[filename] = (len(text), None, text.splitlines(True), filename)
    compiled: list[Any] = []

    def load() -> dict[str, Any]:
        compiled[:] = compiled or [compile(text, filename, "exec")]
        # A dataclass looks for its module here.
        module = sys.modules[MODULE] = ModuleType(MODULE)
        vars(module)["__file__"] = name
        exec(compiled[0], vars(module))
        return vars(module)

    return load


def _judge(stage: Stage, load: Load) -> Result:
    schedules = 0
    for label, case in stage.cases.items():
        trials: Iterable[Trial] = [case] if callable(case) else case
        for trial in trials:
            guard, output = Guard(seconds=SECONDS), Output()
            with isolated(output):
                error = guard.run(partial(trial, load))
            if isinstance(error, NeedsInstall):
                finding = why_not_the_check(error.need)
                return Result(stage.name, "needs install", finding)
            if error or guard.exceeded:
                failed = _failure(stage.name, error, guard)
                printed = "\n".join(map(plain, output.text.splitlines()[-8:]))
                warnings = tuple(map(plain, output.warnings))
                return replace(failed, case=label, printed=printed, warnings=warnings)
            schedules += not callable(case)
    right = counted(
        "Right in its one case.", "Right in all {n:,} cases.", len(stage.cases)
    )
    sample = say("Of the many possible schedules, {n:,} were tried.", n=schedules)
    return Result(stage.name, "passed", together(right, sample if schedules else ""))


def _failure(name: str, error: BaseException | None, guard: Guard) -> Result:
    if guard.exceeded or error is None:
        place = where(*guard.places[0]) if guard.places else ""
        return Result(name, "failed", why_stopped(guard), miss="endless", detail=place)
    finding: str = say("Your code raised an exception.")
    detail = ""
    if isinstance(error, Breach):
        rule = say("See rule {number} of the specification.", number=error.rule)
        finding = together(error.finding, rule if error.rule else "")
        detail, error = error.detail, error.error
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    traceback = own_traceback(error) if error else ""
    return Result(
        name,
        "failed",
        finding,
        miss="raised" if error else "rule",
        detail="\n\n".join(filter(None, [detail, traceback])),
        error=plain(error_line(error)) if error else "",
    )
