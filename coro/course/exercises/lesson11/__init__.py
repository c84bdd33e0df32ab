"""The exercises of lesson 11, on time."""
