"""A program's frames: whose code they run, their variables, and their errors."""
