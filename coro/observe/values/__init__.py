"""A program's objects: how each reads, what it is called, and when it changes."""
