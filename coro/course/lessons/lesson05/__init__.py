"""Lesson 05: driving a task, and changing what its step does."""
