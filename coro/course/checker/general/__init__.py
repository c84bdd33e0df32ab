"""Mistakes that any answer can have, named only on certain evidence."""
