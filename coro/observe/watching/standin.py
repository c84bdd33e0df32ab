"""The stand-in that `Recorder.watch` returns, and finding it in a learner's queue."""

from collections.abc import Callable
from types import GeneratorType
from typing import Any, NamedTuple

from coro.observe.frames.variables import variables
from coro.observe.trace import Way
from coro.observe.values.reprs import attributes

DEEPEST = 3  # as in a tuple that holds a Task that holds a stand-in


class Callbacks(NamedTuple):
    """What a stand-in tells its Recorder."""

    drive: Callable[["StandIn", Way, Any], Any]
    awaited: Callable[["StandIn"], None]
    dropped: Callable[[int], None]


class StandIn:
    """Passes for a generator or coroutine, and reports each time it is driven.

    A wrapper that is itself a generator would miss a `close` or `throw` that comes
    before its first step, and would die of a first `send` that the real one survives.
    """

    __slots__ = ("__weakref__", "id", "inner", "callbacks")

    def __init__(self, id: int, inner: Any, callbacks: Callbacks) -> None:
        self.id, self.inner, self.callbacks = id, inner, callbacks

    def send(self, value: object) -> Any:
        return self.callbacks.drive(self, "send", value)

    def throw(self, error: Any, *rest: Any) -> Any:
        if isinstance(error, type) and issubclass(error, BaseException):
            given = rest[0] if rest else None
            arguments = () if given is None else (given,)
            error = given if isinstance(given, error) else error(*arguments)
        if not isinstance(error, BaseException):
            return self.inner.throw(error)  # for Python's own TypeError
        return self.callbacks.drive(self, "throw", error)

    def close(self) -> Any:
        return self.callbacks.drive(self, "close", GeneratorExit())

    def __next__(self) -> Any:
        return self.callbacks.drive(self, "send", None)

    def __iter__(self) -> "StandIn":
        return self

    def __await__(self) -> "StandIn":
        self.callbacks.awaited(self)
        return self

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.inner)  # what isinstance() and `inspect` go by

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)

    def __repr__(self) -> str:
        return repr(self.inner)

    def __del__(self) -> None:
        self.callbacks.dropped(self.id)


def find_stand_in(item: object) -> StandIn | None:
    """The stand-in nearest inside an item of a learner's ready queue."""
    level: list[Any] = [item]
    for _ in range(DEEPEST + 1):
        for thing in level:
            if type(thing) is StandIn:
                return thing
        level = [part for thing in level for part in _parts(thing)]
    return None


def _parts(thing: Any) -> list[Any]:
    if issubclass(type(thing), (tuple, list)):
        return list(thing[:8])
    if type(thing) is GeneratorType and (frame := thing.gi_frame):
        return list(variables(frame).values())
    return [value for _, value in attributes(thing)]
