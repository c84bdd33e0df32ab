"""Choosing when each wait of an asyncio program ends."""
