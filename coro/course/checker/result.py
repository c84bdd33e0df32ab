"""The verdict of `check`, as text, as HTML and as a record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import indent
from typing import Literal

from coro.course.checker.markup import (
    BAD,
    CALM,
    GOOD,
    block,
    card,
    image,
    inline,
    prose,
)
from coro.course.needs_install import install_link, where_it_runs
from coro.course.work.records import MIME, Record, new_record
from coro.observe.messages import english, say, stored, translated
from coro.views.timeline import Picture

_COLOURS = {"passed": GOOD, "failed": BAD}


@dataclass(frozen=True, repr=False)
class Result:
    """What `check` found. It displays itself as a cell's last line."""

    name: str
    status: Literal["passed", "failed", "not started", "needs install"]
    finding: str
    case: str = ""
    diagnosis: str = ""
    detail: str = ""  # a traceback, or the line at which the answer was stopped
    error: str = ""  # the type and message of that traceback's error
    printed: str = ""
    warnings: tuple[str, ...] = ()
    picture: Picture | None = None
    stages: tuple[str, ...] = ()
    reached: int = 0  # how many stages passed
    hint: str = ""  # the call that gives a hint, if there is one
    miss: str = ""  # the kind of the first difference
    # The fields of its record that say which code was judged, and by which exercise.
    about: Mapping[str, object] = field(default_factory=dict, compare=False)

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def message(self) -> str:
        """The whole verdict as plain text."""
        parts = [indent(text, "    ") if pre else text for text, pre in self._parts()]
        if self.status == "needs install":
            parts.append(where_it_runs())
        return "\n".join([self._title(), *self._progress(), *parts])

    @property
    def outcome(self) -> Record:
        """The fields of its record that say how the answer did."""
        told = {"case": self.case, "finding": self.finding, "diagnosis": self.diagnosis}
        # A record is the same in every language, so that a report can compare them.
        return {key: english(text) for key, text in told.items()} | {
            "status": self.status,
            "miss": self.miss,
            "error": self.error,
            "messages": [*map(stored, told.values())],
            "reached": self.reached,
        }

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        body = [f"<div>{inline(line)}</div>" for line in self._progress()]
        body += [block(text) if pre else prose(text) for text, pre in self._parts()]
        if self.status == "needs install":
            body.append(f"<div>{install_link()}</div>")
        if self.picture:
            body.append(image(self.picture))
        return card(self._title(), "".join(body), _COLOURS.get(self.status, CALM))

    def _repr_mimebundle_(self, **_: object) -> dict[str, Record]:
        if self.status == "needs install":
            return {}  # nothing was judged
        record = new_record("verdict", self.name, **self.outcome)
        return {MIME: record | {"judged": {}, **self.about}}

    def _title(self) -> str:
        name = self.name
        return {
            "passed": say("✓ {name}: passed", name=name),
            "failed": say("✗ {name}: not right yet", name=name),
            "not started": say("○ {name}: not started", name=name),
            "needs install": say("○ {name}: needs an installed course", name=name),
        }[self.status]

    def _progress(self) -> list[str]:
        marks = ["✓"] * self.reached + ["✗"] * (self.status == "failed")
        marks += ["○"] * len(self.stages)
        return [
            say("{mark} Stage {n}: {title}", mark=marks[n - 1], n=n, title=stage)
            for n, stage in enumerate(map(translated, self.stages), 1)
        ]

    def _parts(self) -> list[tuple[str, bool]]:
        """Each paragraph, and whether it is preformatted."""
        parts: list[tuple[str, bool]] = []
        if self.case and self.status == "not started":
            parts.append((say("You have not changed the code yet."), False))
        if self.case:
            parts.append((say("Tried: {case}", case=translated(self.case)), False))
        # A message that is a module's constant has the language of its import.
        finding, diagnosis = translated(self.finding), translated(self.diagnosis)
        parts += [(finding, False), (self.detail, True), (diagnosis, False)]
        parts += [
            (say("Python warned: {text}", text=text), False) for text in self.warnings
        ]
        if self.printed:
            parts += [(say("Your code printed:"), False), (self.printed, True)]
        if self.status == "failed" and self.hint and not self.diagnosis:
            parts.append((say("For a hint, run {call}.", call=self.hint), False))
        return [part for part in parts if part[0]]
