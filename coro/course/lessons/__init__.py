"""A folder for each lesson: its exercises, its predictions and what it has built."""
