"""What an exercise consists of."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from typing import Any, Literal

from coro.course.checker.by_calls import labelled, names_used, probe_of
from coro.course.checker.log import Log
from coro.course.checker.miss import Miss
from coro.course.checker.source import execute, tidy
from coro.observe.trace import Trace

Cases = Mapping[str, Any]


@dataclass(eq=False, repr=False)
class Exercise:
    """A solution, and a way to watch any answer do the same job."""

    name: str
    _: KW_ONLY
    code: str
    why: str = ""
    hints: Sequence[str] = ()
    probe: Callable[[Any, Any, Log], object] | None = None
    diagnose: Callable[[Miss], str | None] = lambda miss: None
    cases: Cases | Sequence[str] = field(default_factory=dict)
    stages: Mapping[str, Cases] = field(default_factory=dict)
    given: Mapping[str, object] = field(default_factory=dict)
    stub: str = ""
    prints: bool | None = None
    describe: Callable[[Miss], str | None] | None = None
    trace: Callable[[Any, Any], Trace] | None = None
    x: Literal["steps", "time"] = "steps"
    recorded: str = ""  # `coro handout` writes it, and leaves a blank answer in `code`

    def __post_init__(self) -> None:
        if bool(self.cases) == bool(self.stages):
            raise ValueError(f"Exercise {self.name!r} needs either cases or stages.")
        if isinstance(self.hints, str) or isinstance(self.cases, str):
            raise ValueError(f"Exercise {self.name!r} needs lists of hints and cases.")
        self.code, self.stub, self.why = map(tidy, (self.code, self.stub, self.why))
        if not isinstance(self.cases, Mapping):
            if self.probe:
                raise ValueError(f"Exercise {self.name!r} needs {{label: case}}.")
            self.cases = labelled(self.name, self.defines, self.cases)
            if self.prints is None:
                self.prints = "print" in names_used(self.code)
        elif not self.probe:
            raise ValueError(
                f"Exercise {self.name!r} needs a probe, or a list of calls as cases."
            )
        self.stages = self.stages or {"": self.cases}
        self.hints = tuple(map(tidy, self.hints))
        # A call may use whatever the solution imports.
        self.watch = self.probe or probe_of(self.defines, cache(self._run))

    def __repr__(self) -> str:
        return f"<Exercise {self.name}>"

    @property
    def defines(self) -> str:
        """The name of the answer: the last function or class in the solution."""
        for node in reversed(ast.parse(self.code, f"<code of {self.name}>").body):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                return node.name
        raise ValueError(f"The code of {self.name!r} defines no function or class.")

    def solution(self) -> Any:
        """The right answer, made by running `code`."""
        return self._run()[self.defines]

    def untouched(self) -> Any:
        """The answer that the learner starts from, made by running `stub`."""
        return execute(self.stub, f"stub of {self.name}", self.given)[self.defines]

    def _run(self) -> dict[str, Any]:
        return execute(self.code, f"solution of {self.name}", self.given)
