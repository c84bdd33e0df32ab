"""Looking at a generator or a coroutine from outside, whichever of the two it is."""

import inspect
from collections.abc import Coroutine, Generator, Iterator, Sequence
from gc import get_referents
from types import FrameType, GeneratorType
from typing import Any

# Both kinds have send(), throw() and close(), which is all that a scheduler needs.
Resumable = Generator[Any, Any, Any] | Coroutine[Any, Any, Any]
# The code of a function that can pause has one of these flags.
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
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


def has_ended(coroutine: object) -> bool:
    """Whether it has returned, raised or been closed."""
    return frame_of(coroutine) is None


def is_new(coroutine: Any) -> bool:
    """Whether none of it has run yet."""
    if isinstance(coroutine, GeneratorType):
        return inspect.getgeneratorstate(coroutine) == inspect.GEN_CREATED
    return inspect.getcoroutinestate(coroutine) == inspect.CORO_CREATED


class Driven(list[Resumable]):
    """The generators that a wrapper drives by hand, where `yield from` shows none."""


def driven_by(generator: object) -> Sequence[Resumable] | None:
    """What a paused `stacked` or `timeout` drives, outermost first. Otherwise None."""
    # The collector sees its variables without making a copy that keeps them alive.
    variables = get_referents(generator)
    return next((each for each in variables if type(each) is Driven), None)


def frames_of(coroutine: object) -> Iterator[tuple[object, FrameType]]:
    """A paused coroutine and all that it is waiting on, each with its frame."""
    chain = [coroutine]
    for link in chain:
        if frame := frame_of(link) or getattr(link, "ag_frame", None):
            yield link, frame
            chain += driven_by(link) or (getattr(link, each, None) for each in _AWAITS)
        elif type(link).__name__ in GO_BETWEENS:
            chain.append(get_referents(link)[0])  # Only the collector can see it.
