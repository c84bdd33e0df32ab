"""The steppers: two widgets, the data that they send, and their renderer."""
