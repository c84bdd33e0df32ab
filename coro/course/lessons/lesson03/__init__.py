"""Lesson 03: generators."""
