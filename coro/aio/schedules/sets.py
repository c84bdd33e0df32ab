"""The order of a set of tasks, which a real run leaves to their addresses.

Where asyncio makes the set, its order is part of the schedule. Nothing tells us that a
program goes through a plain set of its own, so a search is repeated with other hashes,
to see whether that matters.
"""

import asyncio
import sys
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from types import FrameType
from typing import Any

from coro.aio import private
from coro.observe.schedules.gaps import is_known, is_machinery, note
from coro.observe.schedules.runs import Pick, first

Key = int  # a task's number, or minus that of another future
SMALLEST_TABLE = 8  # A set has this many slots, so lower hashes keep their order in it.
_WEAK = [
    kind.__init__.__code__.co_filename
    for kind in (weakref.WeakSet, weakref.WeakKeyDictionary)
]


class Hashes:
    """For all the runs of a program. Its sets have the futures of `order` in order."""

    def __init__(self, order: Sequence[Key] = ()) -> None:
        self._ranks = {key: rank for rank, key in enumerate(order)}
        self.kept: set[Key] = set()  # hashed by the program, for a set or a dict
        self.given: set[Key] = set()  # in a set of asyncio's, which it may have copied

    def of(self, key: Key) -> int:
        return self._ranks.get(key, len(self._ranks) + abs(key))

    def others(self) -> list[list[Key]]:
        """Those that put each pair in both orders, and each that is kept in front."""
        keys = sorted(self.kept | self.given, key=lambda key: (abs(key), key))
        if len(keys) < 2:
            return []
        orders = [keys[::-1]]
        if abs(keys[-1]) >= SMALLEST_TABLE:
            orders.append(keys)
        for front in keys[1:-1]:
            if front in self.kept:
                orders.append([front, *(key for key in keys if key != front)])
        return orders


class Numbered:
    """A future that is hashed by its number, so that a schedule can be repeated."""

    __slots__ = ()  # a future has a `__dict__` of its own kind
    key: Key

    def __hash__(self: Any) -> int:
        hashes: Hashes = self.get_loop().sets.hashes
        caller: Any = sys._getframe(1)
        # A weak set, and `all_tasks`, hash it on behalf of their caller.
        while (code := caller.f_code).co_filename in _WEAK or (
            code.co_qualname.startswith("all_tasks")
        ):
            caller = caller.f_back
        if not is_known(code.co_filename):
            hashes.kept.add(self.key)
        return hashes.of(self.key)


class Sets:
    """Those of one run. `pick(n)` chooses one of `n` members to come next."""

    def __init__(self, hashes: Hashes) -> None:
        self.hashes = hashes
        self.pick: Pick = first
        self.has_picked = False  # in this pass of the loop
        self._orders: dict[frozenset[Any], list[Any]] = {}
        self._met: dict[Any, int] = {}  # orders those that have no number
        self.finished: list[Any] = []  # those that `as_completed` is about to report

    def in_any_order(self, members: Iterable[Any]) -> list[Any]:
        left = list(members)
        self.has_picked |= len(left) > 1
        return [left.pop(self.pick(n) if n > 1 else 0) for n in range(len(left), 0, -1)]

    def order_of(self, members: list[Any]) -> list[Any]:
        """Two sets of the same members agree, as they do in a real run."""
        if (key := frozenset(members)) not in self._orders:
            if not all(isinstance(each, Numbered) for each in members):
                members.sort(key=lambda each: self._met.get(each, -1))
            self._orders[key] = self.in_any_order(members)
        return self._orders[key]

    def _meet(self, members: Iterable[Any]) -> None:
        for each in members:
            self._met.setdefault(each, len(self._met))

    def give(self, members: Collection[Any]) -> None:
        """The program is to get a set of some of these."""
        self._meet(members)
        self.hashes.given.update(m.key for m in members if isinstance(m, Numbered))

    def made_in(self, caller: FrameType, members: Iterable[Any]) -> Any:
        """What `set(members)` gives to this frame of asyncio's."""
        name = caller.f_code.co_qualname
        if name in ("_wait", "TaskGroup.__init__"):
            return ChosenSet(members)
        if name not in ("wait", "as_completed", "_AsCompletedIterator.__init__"):
            return set(members)
        distinct = dict.fromkeys(members)
        if name == "wait":
            self.give(distinct)
            return distinct
        # `as_completed` starts the coroutines, and reports what has finished already.
        futures = [each for each in distinct if asyncio.isfuture(each)]
        self._meet(futures)
        others = [each for each in distinct if not asyncio.isfuture(each)]
        self.finished = list(self.order_of(list({f for f in futures if f.done()})))
        loop: Any = private.running_loop()
        # One that ends as it starts is reported in the order of hashes.
        if len(others) > 1 and loop.is_eager:
            note("set")
        return futures + self.in_any_order(others)


class ChosenSet(set[Any]):
    """Gets its order when the program first goes through it."""

    _order: Sequence[Any] = ()

    def _in_order(self) -> list[Any]:
        order = [each for each in self._order if each in self]
        if len(order) < len(self):
            order = list(super().__iter__())
            if sets := getattr(private.running_loop(), "sets", None):
                order = self._order = sets.order_of(order)
        return order

    def __iter__(self) -> Iterator[Any]:
        if is_machinery(sys._getframe(1).f_code.co_filename):
            return super().__iter__()
        return self._unchanged(self._in_order())

    def _unchanged(self, order: list[Any]) -> Iterator[Any]:
        for each in order:
            yield each
            if len(self) != len(order):
                raise RuntimeError("Set changed size during iteration")

    def pop(self) -> Any:
        if not self:
            return super().pop()
        self.remove(member := self._in_order()[0])
        return member

    def __repr__(self) -> str:
        return repr(set(self))


ChosenSet.__name__ = ChosenSet.__qualname__ = "set"  # A stepper shows this name.


def _keeping_the_choice(operation: Callable[..., Any]) -> Callable[..., Any]:
    def operate(self: ChosenSet, *others: Any) -> Any:
        result = operation(self, *others)
        return ChosenSet(result) if type(result) is set else result

    return operate


for _name in (
    *("copy", "union", "difference", "intersection", "symmetric_difference"),
    *(
        f"__{side}{name}__"
        for side in ("", "r")
        for name in ("or", "sub", "and", "xor")
    ),
):
    setattr(ChosenSet, _name, _keeping_the_choice(getattr(set, _name)))


class Generators(weakref.WeakKeyDictionary[Any, None]):
    """Stands for the set of async generators that a loop closes when it shuts down."""

    # The garbage collector decides whether a finished one is still here, so a step
    # that closes it would not be in every run of a schedule.
    with_finished = False

    def __init__(self, sets: Sets) -> None:
        super().__init__()
        self._sets = sets

    def add(self, generator: Any) -> None:
        self[generator] = None

    def discard(self, generator: Any) -> None:
        self.pop(generator, None)

    def __iter__(self) -> Iterator[Any]:
        to_close = (g for g in self.keys() if g.ag_frame or self.with_finished)
        return iter(self._sets.in_any_order(to_close))
