"""The course as web pages that need no kernel, no server and no network."""

from coro.course.site.files import ExportError, export

__all__ = ["ExportError", "export"]
