"""The first point at which an answer parts from the solution."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from coro.course.checker.reading import Source
from coro.observe.trace import Trace

Kind = Literal["differs", "missing", "extra", "raised", "endless", "deadlock", "rule"]


class Broken(NamedTuple):
    """A failure that a probe finds by itself, with no need to see the solution."""

    kind: Kind
    message: str
    what: str = ""
    expected: Any = None
    actual: Any = None
    error: BaseException | None = None
    trace: Trace | None = None
    tag: Any = None


class Reach(NamedTuple):
    """How far a search of schedules went without finding a failure."""

    whole: bool
    message: str


@dataclass(frozen=True)
class Miss:
    """All that a diagnosis has to go on."""

    kind: Kind
    answer: Any
    case: Any
    stage: str
    index: int  # how many entries of the two logs agree
    what: str
    how: str  # how the answer's entry came about; empty if it has none
    expected: Any
    actual: Any
    expected_all: list[Any]
    actual_all: list[Any]
    expected_tag: Any
    actual_tag: Any
    expected_tags: list[Any]
    actual_tags: list[Any]
    error: BaseException | None  # even one that came after the first difference
    warnings: list[str]
    forgotten: set[str]  # the names of coro's calls that were made and never yielded

    @cached_property
    def source(self) -> Source:
        """The answer's code, to ask questions of."""
        return Source(self.answer)
