"""What the exercises about order share: tasks that note their steps, and wording."""

import inspect
from typing import NamedTuple

from coro.course.authoring import Log, Miss, say
from coro.course.checker.quoting import code
from coro.course.lessons.basics import needless_yield
from coro.observe.messages import series
from coro.requests import Steps


class Ran(NamedTuple):
    """The tag of a step in the log."""

    name: str


def noting(name: str, steps: int, log: Log | None = None) -> Steps:
    """A task of so many steps, which notes each one and returns its name."""
    for step in range(steps):
        if step:
            yield
        if log:
            log.event(say("`{name}` ran", name=name), tag=Ran(name))
    return name


def who(tag: object) -> str:
    """The name of the task in a tag of the log, or "" if it is not a step."""
    return tag.name if isinstance(tag, Ran) else ""


def names(tags: list[object]) -> list[str]:
    """The schedule that a log holds."""
    return list(filter(None, map(who, tags)))


def orders(before: list[str], wanted: str, seen: str) -> str:
    """Two schedules that differ in their last step, where "" is no step."""
    wanted, seen = (code(name) if name else say("no step") for name in (wanted, seen))
    if not before:
        return say("Expected: {wanted}. Got: {seen}.", wanted=wanted, seen=seen)
    return say(
        "Expected: {before}, then {wanted}. Got: {before}, then {seen}.",
        before=series(map(code, before)),
        wanted=wanted,
        seen=seen,
    )


def describe(miss: Miss) -> str | None:
    wanted, seen = who(miss.expected_tag), who(miss.actual_tag)
    if miss.kind not in ("differs", "missing", "extra") or not (wanted or seen):
        return None
    return orders(names(miss.expected_tags[: miss.index]), wanted, seen)


def diagnose_queue(miss: Miss) -> str | None:
    """The mistakes of any function that gives turns to a list of generators."""
    error, text = miss.error, str(miss.error)
    if isinstance(error, StopIteration):
        return say("That line raises `StopIteration` when a generator ends. Catch it.")
    if isinstance(error, AttributeError) and inspect.isgenerator(error.obj):
        return say("These are generators, not tasks. Step one with `next(generator)`.")
    if "mutated during iteration" in text:
        return say(
            "A `deque` must not change during a `for` loop over it. Use `while`."
        )
    if isinstance(error, IndexError):
        return say(
            "That line takes an item that is not there. Do you test that this same "
            "list or queue has one, before you take it?"
        )
    return needless_yield(miss)
