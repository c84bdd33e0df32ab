"""Reading a learner's saved notebooks. docs/formats.md has the stored format.

It works on plain dicts and runs none of their code, so it is safe on homework, and
needs nothing that the browser lacks.
"""
