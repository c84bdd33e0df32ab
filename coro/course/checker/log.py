"""What a probe saw an answer do, in order."""

import inspect
from asyncio import Handle
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from copy import copy
from itertools import takewhile
from traceback import walk_stack, walk_tb
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NoReturn

from coro.course.checker.guard.limits import Guard, Place, own_places
from coro.course.checker.miss import Broken, Reach

if TYPE_CHECKING:
    from coro import Scheduler
    from coro.aio.schedules.program import Main

How = Literal["is", "gives", "yields", "returns", "raises", "happens"]
Catch = type[BaseException] | tuple[type[BaseException], ...]
_CHANGEABLE = (set, deque, bytearray, Counter, defaultdict)


class Entry(NamedTuple):
    """One observation. For "raises" the value is the class; for "happens", `what`."""

    what: str
    how: How
    value: Any
    tag: Any


class Log:
    """A probe writes here. The solution's log is what is expected of an answer's.

    A `tag` tells a diagnosis which entry it has met, whatever the words of `what`. It
    is neither shown nor compared.
    """

    def __init__(self, guard: Guard) -> None:
        self.entries: list[Entry] = []
        self.broken: Broken | None = None
        self.searches: list[Reach] = []
        # The learner's lines behind an entry's error, or a broken rule, by position.
        self.places: dict[int, list[Place]] = {}
        self._guard = guard

    def event(self, what: str, *, tag: object = None) -> None:
        """Note that something happened, such as "`a` ran"."""
        self._add(what, "happens", what, tag)

    def value(self, what: str, value: object, *, tag: object = None) -> None:
        """Note that `what` is `value` now."""
        self._add(what, "is", value, tag)

    def call(
        self,
        what: str,
        function: Callable[..., Any],
        *args: Any,
        catch: Catch = (),
        tag: object = None,
    ) -> Any:
        """Note and return what the call gives, or the class it raises of `catch`."""
        try:
            return self._add(what, "gives", function(*args), tag)
        except catch as error:
            return self._caught(what, error, tag)

    def step(
        self,
        what: str,
        resume: Callable[..., Any],
        *args: Any,
        catch: Catch = (),
        tag: object = None,
    ) -> Any:
        """As `call`, for a generator's `send` or `throw`: it yields or returns."""
        try:
            return self._add(what, "yields", resume(*args), tag)
        except StopIteration as stop:
            return self._add(what, "returns", stop.value, tag)
        except catch as error:
            return self._caught(what, error, tag)

    def require(self, condition: object, message: str, *, tag: object = None) -> None:
        """End the case with `message` unless a rule of the exercise holds."""
        if not condition:
            # Further out than a callback is its event loop, which broke no rule.
            stack, callback = walk_stack(inspect.currentframe()), Handle._run.__code__
            places = own_places(takewhile(lambda at: at[0].f_code != callback, stack))
            self.places.setdefault(len(self.entries), places)
            self._end(Broken("rule", message, tag=tag))

    def every_schedule(
        self,
        what: str,
        setup: "Callable[[Scheduler], Callable[[], Hashable]] | Main",
        expect: Hashable,
        *,
        max_steps: int = 200,
        tag: object = None,
    ) -> None:
        """Require that every order of steps finishes with the outcome `expect`."""
        from coro.course.checker.schedules import search

        found = search(what, setup, expect, max_steps, self._guard)
        if isinstance(found, Broken):
            self._end(found._replace(tag=tag))
        self.searches.append(found)
        self.value(what, expect, tag=tag)

    def _caught(self, what: str, error: BaseException, tag: object) -> Any:
        frames = reversed([*walk_tb(error.__traceback__)])
        self.places.setdefault(len(self.entries), own_places(frames))
        return self._add(what, "raises", type(error), tag)

    def _add(self, what: str, how: How, value: Any, tag: object) -> Any:
        if not self.broken:
            self.entries.append(Entry(what, how, _snapshot(value), tag))
        return value

    def _end(self, broken: Broken) -> NoReturn:
        self.broken = self.broken or broken
        self._guard.abandon()


def _snapshot(value: Any, depth: int = 4) -> Any:
    """Copy plain containers, which the answer may go on to change."""
    if depth and type(value) in (list, tuple):
        return type(value)(_snapshot(item, depth - 1) for item in value)
    if depth and type(value) is dict:
        return {key: _snapshot(item, depth - 1) for key, item in value.items()}
    return copy(value) if type(value) in _CHANGEABLE else value
