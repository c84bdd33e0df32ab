"""Running one answer on one case, and comparing two such runs."""

import copy
from math import inf
from typing import Any

from coro.course.exercise import Exercise
from coro.course.guard import Guard
from coro.course.isolation import Output, isolated
from coro.course.log import Entry, Log
from coro.course.miss import Kind, Miss
from coro.course.wording import (
    code,
    did,
    first_unequal,
    plain,
    sentence,
    should,
    why_stopped,
)


class Attempt:
    """What the probe saw of `answer`, and how the run ended."""

    def __init__(self, exercise: Exercise, answer: Any, case: Any, guard: Guard):
        self.answer, self.case, self.guard = answer, case, guard
        self.log = log = Log(guard)

        def printed(line: str) -> None:
            text = plain(line.rstrip())
            log.event(f"{code(text) if text else 'an empty line'} was printed")

        self.output = Output(printed if exercise.prints else None)
        fresh = copy.deepcopy(case)
        with isolated(self.output):
            error = guard.run(lambda: exercise.probe(answer, fresh, log))
        self.output.finish()
        error = log.broken.error if log.broken else error
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        self.error = error

    @property
    def ending(self) -> Kind | None:
        """What cut the run short, if anything did."""
        if self.log.broken:
            return self.log.broken.kind
        if self.guard.exceeded:
            return "endless"
        return None if self.error is None else "raised"

    def same_as(self, other: "Attempt") -> bool:
        ours, theirs = self.log.entries, other.log.entries
        if self.ending == other.ending == "endless":
            return _agreeing(ours, theirs) == min(len(ours), len(theirs))
        return (
            self.ending == other.ending
            and type(self.error) is type(other.error)
            and len(ours) == len(theirs) == _agreeing(ours, theirs, by_text=True)
            and (self.log.broken or [])[:2] == (other.log.broken or [])[:2]
        )


def _agreeing(left: list[Entry], right: list[Entry], by_text: bool = False) -> int:
    """How many entries at the start are equal. One that cannot be compared is not."""
    equal = 0

    def advance() -> None:
        nonlocal equal
        for one, other in zip(left, right, strict=False):
            if one != other and not (by_text and did(*one) == did(*other)):
                return
            equal += 1

    Guard(seconds=inf).run(advance)
    return equal


def compare(model: Attempt, attempt: Attempt, stage: str) -> tuple[Miss, str] | None:
    """The first point of difference and a sentence that states it, if there is one."""
    wanted, seen = model.log.entries, attempt.log.entries
    index = _agreeing(wanted, seen)
    expected = wanted[index] if index < len(wanted) else None
    actual = seen[index] if index < len(seen) else None
    kind: Kind | None
    if actual:
        kind = "differs" if expected else "extra"
    else:
        kind = attempt.ending or ("missing" if expected else None)
    if kind is None:
        return None

    what = entry.what if (entry := expected or actual) else ""
    values = (expected.value if expected else None, actual.value if actual else None)
    if (broken := attempt.log.broken) and not actual:
        finding, what = broken.message, broken.what
        values = (broken.expected, broken.actual)
    else:
        before = wanted[index - 1] if index else None
        finding = _state(kind, before, expected, actual, attempt.guard)
    miss = Miss(
        kind=kind,
        answer=attempt.answer,
        case=attempt.case,
        stage=stage,
        index=index,
        what=what,
        how=actual.how if actual else "",
        expected=values[0],
        actual=values[1],
        expected_all=[entry.value for entry in wanted],
        actual_all=[entry.value for entry in seen],
        error=attempt.error,
        warnings=attempt.output.warnings,
    )
    return miss, finding


def _state(
    kind: Kind,
    before: Entry | None,
    expected: Entry | None,
    actual: Entry | None,
    guard: Guard,
) -> str:
    if expected and actual and expected.what == actual.what:
        both = f"{should(*expected)}, but {did('it', *actual[1:])}."
        return sentence(both + first_unequal(expected.value, actual.value))
    if actual:
        instead = did(*actual)
    elif kind == "endless":
        instead = f"your code {why_stopped(guard)}"
    elif kind == "raised":
        instead = "there was an error"
    else:
        instead = "nothing more happened" if before else "nothing happened"
    if kind == "endless" and not (expected and before):
        return sentence(f"{instead}.")
    after = f"after {did(*before)}, " if before else ""
    if not expected:
        return sentence(f"{after}that should have been all, but {instead}.")
    if expected.how != "happens" and not actual:
        after = ""
    return sentence(f"{after}{should(*expected)}, but {instead}.")
