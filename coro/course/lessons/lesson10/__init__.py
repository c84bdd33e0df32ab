"""Lesson 10: `yield from`."""
