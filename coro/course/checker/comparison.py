"""Finding where two attempts part, and saying so."""

from itertools import zip_longest
from math import inf
from typing import Any

from coro.course.checker.attempt import Attempt
from coro.course.checker.guard.isolation import tried
from coro.course.checker.guard.limits import Guard
from coro.course.checker.log import Entry
from coro.course.checker.miss import Kind, Miss
from coro.course.checker.quoting import quote, why_stopped
from coro.observe.values.reprs import show

AT_A_GLANCE = 30  # characters
_ABSENT = object()

_SHOULD = {
    "is": "be",
    "gives": "give",
    "yields": "yield",
    "returns": "return",
    "raises": "raise",
}
_DID = {
    "is": "was",
    "gives": "gave",
    "yields": "yielded",
    "returns": "returned",
    "raises": "raised",
}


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
    tag = expected.tag if expected else None
    if (broken := attempt.log.broken) and not actual:
        finding, what, tag = broken.message, broken.what, broken.tag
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
        expected_tag=tag,
        actual_tag=actual.tag if actual else None,
        expected_tags=[entry.tag for entry in wanted],
        actual_tags=[entry.tag for entry in seen],
        error=attempt.error,
        warnings=attempt.output.warnings,
        forgotten=attempt.output.forgotten,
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
        both = f"{_should(expected)}, but {_did(actual._replace(what='it'))}."
        pointer = tried(lambda: _pointer(expected.value, actual.value))
        return sentence(f"{both} {pointer}" if pointer else both)
    if (
        actual
        and actual.how == "happens"
        and (not expected or expected.how == "happens")
    ):
        start = f"{_did(before)}, then " if before else ""
        wanted = _did(expected) if expected else "nothing more" if before else "nothing"
        return f"Expected: {start}{wanted}. Got: {start}{_did(actual)}."
    if actual:
        instead = _did(actual)
    elif kind == "endless":
        instead = f"your code {why_stopped(guard)}"
    elif kind == "raised":
        instead = "there was an error"
    else:
        instead = "nothing more happened" if before else "nothing happened"
    if kind == "endless" and not (expected and before):
        return sentence(f"{instead}.")
    after = f"after {_did(before)}, " if before else ""
    if not expected:
        return sentence(f"{after}nothing more should happen, but {instead}.")
    if expected.how == "happens":
        start = f"{_did(before)}, then " if before else ""
        return f"Expected: {start}{expected.what}. Instead, {instead}."
    return sentence(f"{after if actual else ''}{_should(expected)}, but {instead}.")


def _agreeing(left: list[Entry], right: list[Entry]) -> int:
    """How many entries at the start are equal. One that cannot be compared is not."""
    equal = 0

    def advance() -> None:
        nonlocal equal
        for one, other in zip(left, right, strict=False):
            if one[:3] != other[:3]:  # all but the tag
                return
            equal += 1

    Guard(seconds=inf).run(advance)
    return equal


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _should(entry: Entry) -> str:
    """Say what was expected, as the first half of a sentence."""
    what, how, value, _ = entry
    if how == "happens":
        return f"it should happen that {what}"
    return f"{what} should {_SHOULD[how]} {quote(value)}"


def _did(entry: Entry) -> str:
    """Say what was seen."""
    what, how, value, _ = entry
    return what if how == "happens" else f"{what} {_DID[how]} {quote(value)}"


def _pointer(expected: object, actual: object) -> str:
    """Point into two values that are too long to compare at a glance."""
    if max(len(show(expected)), len(show(actual))) <= AT_A_GLANCE:
        return ""
    places = []
    while parting := _parting(expected, actual):
        place, expected, actual = parting
        places.append(place)
        if show(expected) != show(actual):
            wanted, seen = (
                "nothing" if each is _ABSENT else quote(each)
                for each in (expected, actual)
            )
            return (
                f"The first difference is at {', '.join(places)}: {seen} in place of "
                f"{wanted}."
            )
    return ""


def _parting(expected: Any, actual: Any) -> tuple[str, object, object] | None:
    """The first place at which two containers differ, and what each has there."""
    if type(expected) is not type(actual):
        return None
    if isinstance(expected, dict):
        for key in expected | actual:
            one, other = expected.get(key, _ABSENT), actual.get(key, _ABSENT)
            if one != other:
                return f"key {quote(key)}", one, other
    elif isinstance(expected, set | frozenset) and expected != actual:
        item = min(expected ^ actual, key=show)
        one, other = (item if item in each else _ABSENT for each in (expected, actual))
        return "one item", one, other
    elif isinstance(expected, list | tuple | str | bytes):
        pairs = zip_longest(expected, actual, fillvalue=_ABSENT)
        for at, (one, other) in enumerate(pairs):
            if one != other:
                if isinstance(expected, str | bytes):
                    one, other = expected[at : at + 10], actual[at : at + 10]
                return f"index {at}", one, other
    return None
