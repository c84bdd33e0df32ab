"""The exercises: each `Exercise` that a module here holds is found by its name."""
