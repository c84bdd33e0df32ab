"""Lesson 11: time."""
