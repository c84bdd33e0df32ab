"""Record, test, explore and replay ordinary asyncio programs."""

from typing import TYPE_CHECKING

from coro.observe.loading import on_demand

if TYPE_CHECKING:
    from coro.aio.running.recording import record
    from coro.aio.schedules.cancelling import cancel_anywhere
    from coro.aio.schedules.exploring import explore, replay
    from coro.aio.schedules.verifying import verify
else:
    __getattr__, __dir__ = on_demand(
        __name__,
        {
            ".running.recording": ["record"],
            ".schedules.cancelling": ["cancel_anywhere"],
            ".schedules.exploring": ["explore", "replay"],
            ".schedules.verifying": ["verify"],
        },
    )

__all__ = ["cancel_anywhere", "explore", "record", "replay", "verify"]
