"""The live edition: the course in JupyterLite, with Pyodide as its Python."""

from coro.commands.live.downloads import require_tools
from coro.commands.live.edition import build

__all__ = ["build", "require_tools"]
