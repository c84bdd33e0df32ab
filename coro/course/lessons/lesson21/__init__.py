"""Lesson 21: stopping safely."""
