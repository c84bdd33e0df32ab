"""Lesson 22: testing."""
