"""Looking at a generator or a coroutine from outside, whichever of the two it is."""

from collections.abc import Coroutine, Generator, Iterator, Sequence
from functools import partial
from gc import get_referents
from types import FrameType, GeneratorType
from typing import Any
from weakref import ref

# Both kinds have send(), throw() and close(), which is all that a scheduler needs.
Resumable = Generator[Any, Any, Any] | Coroutine[Any, Any, Any]
_AWAITS = "gi_yieldfrom", "cr_await", "ag_await"
# What `async for` and `__await__` wait on. Each hides the generator that it drives.
GO_BETWEENS = {
    "async_generator_asend",
    "async_generator_athrow",
    "anext_awaitable",
    "coroutine_wrapper",
}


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
        # Only the wrapper's frame holds this list, so the entry goes when the frame
        # does. A WeakValueDictionary would run Python then, and could swallow Ctrl+C.
        key = id(frame_of(wrapper))
        _driven[key] = ref(self, partial(_driven.pop, key))


_driven: dict[int, ref[Driven]] = {}


def driven_by(generator: object) -> Sequence[Resumable] | None:
    """What a `stacked` or a `timeout` is driving, outermost first. Otherwise None."""
    driven = _driven.get(id(frame_of(generator)))
    return None if driven is None else driven()


def frames_of(coroutine: object) -> Iterator[tuple[object, FrameType]]:
    """A paused coroutine and all that it is waiting on, each with its frame."""
    chain = [coroutine]
    for link in chain:
        if frame := frame_of(link) or getattr(link, "ag_frame", None):
            yield link, frame
            chain += driven_by(link) or (getattr(link, each, None) for each in _AWAITS)
        elif type(link).__name__ in GO_BETWEENS:
            chain.append(get_referents(link)[0])  # only the collector can see it
