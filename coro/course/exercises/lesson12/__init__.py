"""The exercises of lesson 12, on errors and cancellation."""
