"""`explore` and `replay`, for a program that runs on asyncio."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import tee

from coro import mistakes, observe
from coro.aio import private
from coro.aio.schedules.program import AsyncProgram, Main
from coro.aio.schedules.sets import Generators
from coro.observe.schedules.runs import Choice


def explore(
    main: Main, max_schedules: int = 100_000, max_steps: int = 1_000
) -> observe.Exploration:
    """Run `main()` under every schedule. Its result is the outcome.

    A sleep or a timeout longer than zero may end at any later point. The ready queue
    keeps its order.
    """
    mistakes.whole(max_steps, "max_steps", least=1)
    program = AsyncProgram(main, "aio.explore", patience=max_steps / 2)
    return observe.explore(program, max_schedules, max_steps)


def replay(main: Main, schedule: Iterable[Choice]) -> observe.Trace:
    """The trace of `main()`, with its waits ending as `schedule` says."""
    program, (schedule, again) = AsyncProgram(main, "aio.replay"), tee(schedule)
    try:
        return observe.replay(program, schedule)
    except ValueError:
        # A schedule from 0.2.0 may have a step that closes a finished async generator.
        with suppress(ValueError), private.replaced(Generators, "with_finished", True):
            return observe.replay(program, again)
        raise
