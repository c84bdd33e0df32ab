"""Lesson 06: using the scheduler."""
