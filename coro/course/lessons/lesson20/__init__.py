"""Lesson 20: an event loop on which asyncio runs, in stages."""
