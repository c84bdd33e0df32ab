"""`cancel_anywhere`: a cancellation whose moment the schedule chooses."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from coro.aio.schedules.loop import ChosenLoop


async def cancel_anywhere(coroutine: Coroutine[Any, Any, Any]) -> bool:
    """Run it as a task, which a schedule may cancel at any one of its pauses.

    Gives True if the schedule did ask for that. Outside a search it cancels nothing.
    """
    if not asyncio.iscoroutine(coroutine):
        raise TypeError(
            "cancel_anywhere() needs a coroutine, as in `cancel_anywhere(work())`, but "
            f"got a {type(coroutine).__name__}."
        )
    loop, asked = asyncio.get_running_loop(), False
    caller: Any = asyncio.current_task()
    task, earlier = loop.create_task(coroutine), caller.cancelling()

    def cancel() -> None:
        nonlocal asked
        asked = task.cancel()

    if isinstance(loop, ChosenLoop):
        loop.may_cancel(task, cancel)
    try:
        await task
    except asyncio.CancelledError:
        # The caller may have been cancelled too, and that is not ours to swallow.
        if not asked or caller.cancelling() > earlier:
            raise
    return asked
