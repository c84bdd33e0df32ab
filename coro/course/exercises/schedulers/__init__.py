"""Lesson 06: using the scheduler. `round_robin` has a module of its own."""
