"""The course as web pages that need no kernel, no server and no network."""

from coro.commands.site.files import export

__all__ = ["export"]
