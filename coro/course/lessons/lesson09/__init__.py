"""Lesson 09: coroutine stacks."""
