"""Record, explore and replay ordinary asyncio programs."""

from coro.aio.running.recording import record
from coro.aio.schedules.exploring import explore, replay

__all__ = ["explore", "record", "replay"]
