"""Lesson 13: races."""
