"""Bringing a learner's notebook up to date with a newer lesson. Start at `merge.py`.

It works on plain dicts and runs none of their code, so the browser's kernel can use it.
"""

BACKUPS = "before-update"  # the folder, beside the lessons, that keeps the old files
