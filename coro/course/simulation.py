"""The real asyncio on simulated time, for lessons and checks that must not wait."""

import asyncio
import itertools
import math
from collections.abc import Coroutine
from typing import Any, NoReturn, TypeVar

from coro import Deadlock
from coro.aio.private import outside_the_running_loop
from coro.aio.sealed import SealedLoop

Result = TypeVar("Result")

OUTSIDE = (
    "Threads and sockets need real time, so they do not work in simulate(), "
    "which checks use too. To run your own program with them, write `await main()`."
)


class Endless(RuntimeError):
    """The program was still running when the loop had gone round too many times."""


def simulate(
    coroutine: Coroutine[Any, Any, Result], *, max_rounds: int = 100_000
) -> Result:
    """As `asyncio.run`, with a clock that starts at 0 and jumps when all tasks wait.

    It works in a notebook too. It raises Deadlock or Endless where a program hangs.
    """
    if not isinstance(coroutine, Coroutine):
        raise TypeError(
            "simulate() needs a coroutine, as in `simulate(main())`, but got a "
            f"{type(coroutine).__name__}."
        )
    with (
        outside_the_running_loop(),
        asyncio.Runner(loop_factory=lambda: _Loop(max_rounds)) as runner,
    ):
        return runner.run(coroutine)


def now() -> float:
    """The time on the running loop's clock."""
    return asyncio.get_running_loop().time()


class Task(asyncio.Task[Any]):
    """A set of these has one order in every run, so no verdict hangs on an address."""

    __module__ = "asyncio"  # so that it is shown as any other is

    def __init__(self, loop: "_Loop", coroutine: Any, **options: Any) -> None:
        self._hash = next(loop.hashes)
        super().__init__(coroutine, loop=loop, **options)

    def __hash__(self) -> int:
        return self._hash


class _Loop(SealedLoop):
    """Where another loop would wait, this one moves the time on."""

    def __init__(self, max_rounds: int) -> None:
        super().__init__()
        self._now, self._rounds, self._max_rounds = 0.0, 0, max_rounds
        self._deadlines: dict[float, float] = {}
        # These count down, so that a set does not seem to keep its tasks in order.
        self.hashes = itertools.count(2**30 - 1, -1)
        self.set_task_factory(Task)  # type: ignore[arg-type]

    def time(self) -> float:
        return self._now

    def wait(self, seconds: float | None) -> None:
        if seconds is None:
            raise Deadlock("Every task waits, and nothing is left that could wake one.")
        self._rounds += 1
        if self._rounds > self._max_rounds:
            self._rounds = 0  # so that the cancelled tasks can clean up
            raise Endless(
                f"The program had not ended after {self._max_rounds:,} rounds of the "
                f"event loop, at time {self._now:g}."
            )
        self._now = round(self._now + seconds, 9)

    def call_at(self, when: float, *args: Any, **options: Any) -> Any:  # type: ignore[override]
        # asyncio's heap has nothing to break a tie, since a real clock seldom has one.
        untied = self._deadlines.get(when, when)
        self._deadlines[when] = math.nextafter(untied, math.inf)
        return super().call_at(untied, *args, **options)

    def reached_for(self, what: str) -> NoReturn:
        raise RuntimeError(OUTSIDE)
