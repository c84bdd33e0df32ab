"""Lesson 07: four policies to write or repair."""
