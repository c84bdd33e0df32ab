"""Lesson 14: locks and channels, tried under every schedule."""
