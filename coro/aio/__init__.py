"""Record, test, explore and replay ordinary asyncio programs."""

from coro.aio.running.recording import record
from coro.aio.schedules.cancelling import cancel_anywhere
from coro.aio.schedules.exploring import explore, replay
from coro.aio.schedules.verifying import verify

__all__ = ["cancel_anywhere", "explore", "record", "replay", "verify"]
