"""The project: a contest server, checked from outside."""
