"""Lesson 19: debugging asyncio."""
