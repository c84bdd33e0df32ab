"""A Jupyter Server extension that saves portable widgets in their static form.

Only the file changes: the page that is open keeps its live widgets.
"""

from typing import Any

from coro.views.portable import drop_live_views


def before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook":
        drop_live_views(model.get("content") or {})


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(before_save)
