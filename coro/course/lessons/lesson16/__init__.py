"""Lesson 16: awaitables, first steps on asyncio, and the capstone's crawler."""
