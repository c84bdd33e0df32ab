"""Lesson 16: awaitables, and first steps on asyncio."""
