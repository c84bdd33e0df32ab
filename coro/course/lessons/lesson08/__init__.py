"""Lesson 08: system calls."""
