"""Lesson 17: tasks, groups, timeouts and threads on asyncio."""
