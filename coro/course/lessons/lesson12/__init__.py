"""Lesson 12: errors and cancellation."""
