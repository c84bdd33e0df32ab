"""The predictions: each `Quiz` that a module here holds is found by its name."""
