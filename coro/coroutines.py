"""Looking at a generator or a coroutine from outside, whichever of the two it is."""

from collections.abc import Coroutine, Generator, Sequence
from types import GeneratorType
from typing import Any
from weakref import WeakValueDictionary

# Both kinds have send(), throw() and close(), which is all that a scheduler needs.
Resumable = Generator[Any, Any, Any] | Coroutine[Any, Any, Any]


def name_of(thing: object) -> str:
    """The name of a function, class or generator, or else of the thing's type."""
    return str(getattr(thing, "__name__", type(thing).__name__))


def frame_of(coroutine: object) -> Any:
    """Its frame, or None once it has ended."""
    return getattr(coroutine, "gi_frame", None) or getattr(coroutine, "cr_frame", None)


def is_running(coroutine: Any) -> bool:
    """Whether it is in the middle of a step."""
    if isinstance(coroutine, GeneratorType):
        return coroutine.gi_running
    return bool(coroutine.cr_running)


def has_started(coroutine: Any) -> bool:
    """Whether it is somewhere between its first line and its end."""
    if isinstance(coroutine, GeneratorType):
        return coroutine.gi_suspended or coroutine.gi_running
    return bool(coroutine.cr_suspended or coroutine.cr_running)


def has_ended(coroutine: object) -> bool:
    """Whether it has returned, raised or been closed."""
    return frame_of(coroutine) is None


def is_new(coroutine: object) -> bool:
    """Whether none of it has run yet."""
    return not has_started(coroutine) and not has_ended(coroutine)


class Driven(list[Resumable]):
    """The generators that a wrapper drives by hand, where `yield from` shows none."""

    def by(self, wrapper: Resumable) -> None:
        _driven[id(frame_of(wrapper))] = self


# Only the wrapper's frame holds its list, so an entry goes when the frame does.
_driven: WeakValueDictionary[int, Driven] = WeakValueDictionary()


def driven_by(generator: object) -> Sequence[Resumable] | None:
    """What a `stacked` or a `timeout` is driving, outermost first. Otherwise None."""
    return _driven.get(id(frame_of(generator)))
