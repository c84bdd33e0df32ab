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
from coro.observe.messages import capital, say, series, stored, together
from coro.observe.values.reprs import show

AT_A_GLANCE = 30  # characters
_ABSENT = object()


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
    if expected and actual and expected.how == actual.how != "happens":
        if stored(expected.what) == stored(actual.what):
            pointer = tried(lambda: _pointer(expected.value, actual.value))
            return together(_differs(expected, actual), pointer)
    if kind == "endless" and not (expected and before):
        return why_stopped(guard)
    if kind == "raised" and not expected:
        return say("The run ended in an error.")
    if actual and actual.how == "happens" and before:
        got = say(
            "Got: {before}, then {fact}.", before=_fact(before), fact=_fact(actual)
        )
        if not expected or expected.how == "happens":
            return together(_should(expected, before), got)
    instead: str
    if actual:
        instead = say("Instead, {fact}.", fact=_fact(actual))
    elif kind == "endless":
        instead = why_stopped(guard)
    elif kind == "raised":
        instead = say("Instead, there was an error.")
    elif before:
        instead = say("Instead, nothing more happened.")
    else:
        instead = say("Instead, nothing happened.")
    return together(_should(expected, before), instead)


def _agreeing(left: list[Entry], right: list[Entry]) -> int:
    """How many entries at the start are equal. One that cannot be compared is not."""
    equal = 0

    def advance() -> None:
        nonlocal equal
        for one, other in zip(left, right, strict=False):
            if _compared(one) != _compared(other):
                return
            equal += 1

    Guard(seconds=inf).run(advance)
    return equal


def _compared(entry: Entry) -> tuple[object, ...]:
    return stored(entry.what), entry.how, entry.how == "happens" or entry.value


def _differs(expected: Entry, actual: Entry) -> str:
    holes = {"what": expected.what, "right": quote(expected.value)}
    holes["wrong"] = quote(actual.value)
    sentences = {
        "is": say("{what} should be {right}, but it was {wrong}.", **holes),
        "gives": say("{what} should give {right}, but it gave {wrong}.", **holes),
        "yields": say("{what} should yield {right}, but it yielded {wrong}.", **holes),
        "returns": say(
            "{what} should return {right}, but it returned {wrong}.", **holes
        ),
        "raises": say("{what} should raise {right}, but it raised {wrong}.", **holes),
    }
    return capital(sentences[expected.how])


def _should(entry: Entry | None, before: Entry | None) -> str:
    """Say what was expected next. What came before places an event, or the end."""
    if not entry:
        if not before:
            return say("Nothing should happen.")
        return say("Expected: {before}, then nothing more.", before=_fact(before))
    if entry.how == "happens":
        if not before:
            return say("Expected: {fact}.", fact=entry.what)
        return say(
            "Expected: {before}, then {fact}.", before=_fact(before), fact=entry.what
        )
    holes = {"what": entry.what, "value": quote(entry.value)}
    if entry.how == "returns" and entry.value is None:
        return capital(say("{what} should end the generator.", what=entry.what))
    sentences = {
        "is": say("{what} should be {value}.", **holes),
        "gives": say("{what} should give {value}.", **holes),
        "yields": say("{what} should yield {value}.", **holes),
        "returns": say("{what} should return {value}.", **holes),
        "raises": say("{what} should raise {value}.", **holes),
    }
    return capital(sentences[entry.how])


def _fact(entry: Entry) -> str:
    """What was seen, as a clause that stands alone, as an event does."""
    holes = {"what": entry.what, "value": quote(entry.value)}
    if entry.how == "returns" and entry.value is None:
        return say("{what} ended the generator", what=entry.what)
    return {
        "happens": entry.what,
        "is": say("{what} was {value}", **holes),
        "gives": say("{what} gave {value}", **holes),
        "yields": say("{what} yielded {value}", **holes),
        "returns": say("{what} returned {value}", **holes),
        "raises": say("{what} raised {value}", **holes),
    }[entry.how]


def _pointer(expected: object, actual: object) -> str:
    """Point into two values that are too long to compare at a glance."""
    if max(len(show(expected)), len(show(actual))) <= AT_A_GLANCE:
        return ""
    places = []
    while parting := _parting(expected, actual):
        place, expected, actual = parting
        places.append(place)
        if show(expected) != show(actual):
            return _first_difference(series(places), expected, actual)
    return ""


def _first_difference(place: str, expected: object, actual: object) -> str:
    holes = {"place": place, "right": quote(expected), "wrong": quote(actual)}
    if actual is _ABSENT:
        return say("The first difference is at {place}: {right} is missing.", **holes)
    if expected is _ABSENT:
        return say("The first difference is at {place}: {wrong} is extra.", **holes)
    return say(
        "The first difference is at {place}: {wrong} in place of {right}.", **holes
    )


def _parting(expected: Any, actual: Any) -> tuple[str, object, object] | None:
    """The first place at which two containers differ, and what each has there."""
    if type(expected) is not type(actual):
        return None
    if isinstance(expected, dict):
        for key in expected | actual:
            one, other = expected.get(key, _ABSENT), actual.get(key, _ABSENT)
            if one != other:
                return say("key {key}", key=quote(key)), one, other
    elif isinstance(expected, set | frozenset) and expected != actual:
        item = min(expected ^ actual, key=show)
        one, other = (item if item in each else _ABSENT for each in (expected, actual))
        return say("one item"), one, other
    elif isinstance(expected, list | tuple | str | bytes):
        pairs = zip_longest(expected, actual, fillvalue=_ABSENT)
        for at, (one, other) in enumerate(pairs):
            if one != other:
                if isinstance(expected, str | bytes):
                    one, other = expected[at : at + 10], actual[at : at + 10]
                return say("index {index}", index=at), one, other
    return None
