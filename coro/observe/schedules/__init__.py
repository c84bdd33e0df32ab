"""Choosing the order of steps: every order, one order, or a textbook policy's."""
