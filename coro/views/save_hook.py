"""A Jupyter Server extension that saves portable widgets in their static form.

Only the file changes: the page that is open keeps its live widgets.
"""

from typing import Any

from coro.views.portable import WIDGET_VIEW, portable_data
from coro.views.stepper.still import add_picture


def before_save(model: dict[str, Any], contents_manager: Any, **_: Any) -> None:
    if model.get("type") != "notebook":
        return
    for data in portable_data(model.get("content") or {}):
        data.pop(WIDGET_VIEW, None)
        try:
            add_picture(data)
        except Exception:
            # The learner's work matters more, and the stepper steps without it.
            contents_manager.log.exception("A stepper is saved without its picture.")


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(before_save)
