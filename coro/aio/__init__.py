"""Record, explore and replay ordinary asyncio programs."""

from coro.aio.recording import record

__all__ = ["record"]
