"""What the exercises about order share: tasks that note their steps, and wording."""

from types import GeneratorType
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
    match miss.error:
        case AttributeError(obj=GeneratorType(), name="step" | "done"):
            return say(
                "These are generators, not tasks. Step one with `next(generator)`."
            )
    # Neither of the two has run before, so the wrong one was taken from the list.
    firsts = {miss.expected_tag, miss.actual_tag} - {*miss.expected_tags[: miss.index]}
    if miss.kind == "differs" and len(firsts) == 2 and miss.source.has("_.pop()"):
        return say("They must start in the order of the list. `pop()` takes the last.")
    return container_slip(miss)
