"""Lesson 01: multitasking."""
