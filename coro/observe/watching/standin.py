"""The stand-in that `Recorder.watch` returns, and finding it in a learner's queue."""

from collections.abc import Callable
from typing import Any

from coro.observe.trace import Way

DEEPEST = 3  # as in a tuple that holds a Task that holds a stand-in


class StandIn:
    """Passes for a generator or coroutine, and reports each time it is driven.

    A wrapper that is itself a generator would miss a `close` or `throw` that comes
    before its first step, and would die of a first `send` that the real one survives.
    """

    __slots__ = ("__weakref__", "_drive", "_dropped", "id", "inner")

    def __init__(
        self,
        id: int,
        inner: Any,
        drive: Callable[["StandIn", Way, Any], Any],
        dropped: Callable[[int], None],
    ) -> None:
        self.id, self.inner, self._drive, self._dropped = id, inner, drive, dropped

    def send(self, value: object) -> Any:
        return self._drive(self, "send", value)

    def throw(self, error: Any, *rest: Any) -> Any:
        if isinstance(error, type) and issubclass(error, BaseException):
            given = rest[0] if rest else None
            arguments = () if given is None else (given,)
            error = given if isinstance(given, error) else error(*arguments)
        if not isinstance(error, BaseException):
            return self.inner.throw(error)  # for Python's own TypeError
        return self._drive(self, "throw", error)

    def close(self) -> Any:
        return self._drive(self, "close", GeneratorExit())

    def __next__(self) -> Any:
        return self._drive(self, "send", None)

    def __iter__(self) -> "StandIn":
        return self

    def __await__(self) -> "Awaiting":
        return Awaiting(self)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.inner)  # what isinstance() and `inspect` go by

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)

    def __repr__(self) -> str:
        return repr(self.inner)

    def __del__(self) -> None:
        self._dropped(self.id)


class Awaiting:
    """The iterator that `await` drives."""

    def __init__(self, stand_in: StandIn) -> None:
        self.send, self.throw = stand_in.send, stand_in.throw
        self.close = stand_in.close

    def __iter__(self) -> "Awaiting":
        return self

    def __next__(self) -> Any:
        return self.send(None)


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
    if isinstance(thing, (tuple, list)):
        return list(thing[:8])
    if frame := getattr(thing, "gi_frame", None):
        return list(frame.f_locals.values())
    if hasattr(thing, "__dict__"):
        return list(vars(thing).values())
    return [getattr(thing, slot, None) for slot in getattr(thing, "__slots__", ())]
