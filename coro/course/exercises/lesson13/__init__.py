"""The exercises of lesson 13, on races."""
