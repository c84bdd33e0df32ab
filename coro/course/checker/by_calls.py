"""The probe of an exercise whose cases are calls, written as text."""

import ast
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from typing import Any

from coro.course.checker.log import Log
from coro.course.checker.quoting import code

MAX_VALUES = 100  # taken from an iterator, which may be endless


def labelled(name: str, calls: Sequence[str]) -> dict[str, str]:
    """Each call under the label that shows it."""
    try:
        for call in calls:
            ast.parse(call, mode="eval")
    except (SyntaxError, TypeError):
        raise ValueError(
            f"Exercise {name!r} has no probe, so each case must be a call in quotes, "
            f'such as "{name}(3)". This is not: {call!r}.'
        ) from None
    return {code(call): call for call in calls}


def probe_of(
    defines: str, names: Callable[[], Mapping[str, object]]
) -> Callable[[Any, str, Log], None]:
    """A probe that makes a call among `names`, with the answer as `defines`."""

    def probe(answer: Any, call: str, log: Log) -> None:
        # Under this file's name, the call stays out of the learner's traceback.
        value = eval(compile(call, __file__, "eval"), {**names(), defines: answer})
        if isinstance(value, Coroutine):
            from coro.course.simulation import simulate

            value = simulate(value)
        if not isinstance(value, Iterator):
            log.value("the result", value)
            return
        for number in range(1, MAX_VALUES + 1):
            log.step(f"step {number}", next, value)
            if not log.entries or log.entries[-1].how == "returns":
                return

    return probe
