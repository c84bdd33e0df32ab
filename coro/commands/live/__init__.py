"""The live edition: the course in JupyterLite, with Pyodide as its Python."""

from coro.commands.live.edition import build

__all__ = ["build"]
