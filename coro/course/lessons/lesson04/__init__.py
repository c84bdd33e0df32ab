"""Lesson 04: `send`, `throw` and `close`."""
