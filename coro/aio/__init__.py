"""Record, explore and replay ordinary asyncio programs."""
