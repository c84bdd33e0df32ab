"""The probe of an exercise whose cases are calls, written as text."""

import ast
from collections.abc import (
    AsyncIterator,
    Callable,
    Coroutine,
    Iterator,
    Mapping,
    Sequence,
)
from typing import Any

from coro.course.checker.log import Log
from coro.course.checker.quoting import code
from coro.observe.messages import say

MAX_VALUES = 100  # taken from an iterator, which may be endless
A_COROUTINE = "a coroutine"  # the tag of the entry that says so


def labelled(name: str, defines: str, calls: Sequence[str]) -> dict[str, str]:
    """Each call under the label that shows it."""
    for call in calls:
        try:
            used = names_used(call, "eval")
        except (SyntaxError, TypeError):
            raise ValueError(
                f"Exercise {name!r} has no probe, so each case must be a call in "
                f'quotes, such as "{defines}(3)". This is not: {call!r}.'
            ) from None
        if defines not in used:
            raise ValueError(
                f"The case {call!r} of {name!r} does not use `{defines}`, so any "
                "answer would pass it. The answer is the last function or class in "
                "`code`: put helpers before it."
            )
    return {code(call): call for call in calls}


def names_used(source: str, mode: str = "exec") -> set[str]:
    nodes = ast.walk(ast.parse(source, mode=mode))
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def probe_of(
    defines: str, names: Callable[[], Mapping[str, object]]
) -> Callable[[Any, str, Log], None]:
    """A probe that makes a call among `names`, with the answer as `defines`."""

    def probe(answer: Any, call: str, log: Log) -> None:
        # Under this file's name, the call stays out of the learner's traceback.
        value = eval(compile(call, __file__, "eval"), {**names(), defines: answer})
        if isinstance(value, Coroutine | AsyncIterator):
            from coro.course.simulation import simulate

            if isinstance(value, AsyncIterator):
                return simulate(_log_each(value, log))
            log.event(say("the call gave a coroutine"), tag=A_COROUTINE)
            value = simulate(value)
        if not isinstance(value, Iterator):
            log.value(say("the result"), value)
            return
        log.event(say("the call gave an iterator"))
        for number in range(1, MAX_VALUES + 1):
            log.step(say("step {number}", number=number), next, value)
            if not log.entries or log.entries[-1].how == "returns":
                return

    return probe


async def _log_each(values: AsyncIterator[object], log: Log) -> None:
    log.event(say("the call gave an async iterator"))
    number = 0
    async for value in values:
        number += 1
        log.value(say("value {number}", number=number), value)
        if number == MAX_VALUES:
            return
