"""Lesson 00: a first task."""
