"""Predictions, and practice on policies."""
