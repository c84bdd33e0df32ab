"""What the exercises about order share: tasks that note their steps, and wording."""

import inspect
from typing import Any

from coro.course.authoring import Log, Miss, say
from coro.course.checker.quoting import code
from coro.course.lessons.slips import container_slip
from coro.observe import Recorder, Trace
from coro.observe.messages import series
from coro.requests import Steps


def noting(name: str, steps: int, log: Log | None = None) -> Steps:
    """A task of so many steps, which returns its name. That is each step's tag too."""
    for step in range(steps):
        if step:
            # No value may stand for the end.
            yield (step, None, False, "done")[step % 4]
        if log:
            log.event(say("`{name}` ran", name=name), tag=name)
    return name


def probe(answer: Any, case: Any, log: Log) -> None:
    """A case has the steps of each generator, and then any other arguments."""
    steps, *others = case
    answer([noting(name, n, log) for name, n in steps.items()], *others)


def trace(answer: Any, case: Any) -> Trace:
    steps, *others = case
    recorder = Recorder(60)
    tasks = [recorder.watch(noting(name, n), name) for name, n in steps.items()]
    answer(tasks, *others)
    return recorder.trace


def describe(miss: Miss) -> str | None:
    """Give the two schedules, as far as the step in which they differ."""
    steps = miss.expected_tag, miss.actual_tag
    if miss.kind not in ("differs", "missing", "extra") or not any(steps):
        return None
    wanted, seen = (code(name) if name else say("no step") for name in steps)
    if not (before := [*filter(None, miss.expected_tags[: miss.index])]):
        return say("Expected: {wanted}. Got: {seen}.", wanted=wanted, seen=seen)
    return say(
        "Expected: {before}, then {wanted}. Got: {before}, then {seen}.",
        before=series(map(code, before)),
        wanted=wanted,
        seen=seen,
    )


def queue_slip(miss: Miss) -> str | None:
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
    return container_slip(miss)
