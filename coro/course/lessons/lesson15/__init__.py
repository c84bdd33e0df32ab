"""Lesson 15: tasks that talk over real sockets, on loopback."""
