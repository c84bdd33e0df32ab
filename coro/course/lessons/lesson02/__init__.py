"""Lesson 02: iterators."""
