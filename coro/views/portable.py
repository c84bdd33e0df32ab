"""Widgets that leave something worth reading in a saved notebook.

A widget lives in the kernel, so a notebook that is opened again shows "model not found"
in its place. A portable widget displays a static form beside the live one and marks its
output, and `save_hook` keeps only the static form in the file.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import ipywidgets

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
MARK = {"coro": {"portable": True}}  # an output's metadata

StaticForm = Mapping[str, str | bytes]


class Portable:
    """A mixin for a widget, which must come before it among the base classes."""

    model_id: str

    def static_form(self) -> StaticForm:
        """What to show with no kernel, by MIME type.

        There is always a `text/plain`, which is the same on every run. A `text/html`
        needs no kernel and no network. An `image/png` is the picture's bytes, and
        an `alt` says in words what the picture shows.
        """
        raise NotImplementedError

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        data = {**self.static_form(), WIDGET_VIEW: view}
        alt = {"image/png": {"alt": data.pop("alt")}} if "alt" in data else {}
        return data, {**MARK, **alt}


class PortableBox(Portable, ipywidgets.VBox):  # type: ignore[misc]
    """A column of ordinary widgets, and a function that gives their static form."""

    def __init__(
        self,
        children: Sequence[ipywidgets.Widget],
        *,
        static_form: Callable[[], StaticForm],
        **options: Any,
    ) -> None:
        super().__init__(children, **options)
        self._static_form = static_form

    def static_form(self) -> StaticForm:
        return self._static_form()


def portable_data(notebook: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """What each portable widget in a notebook has displayed, by MIME type."""
    for cell in notebook.get("cells", ()):
        for output in cell.get("outputs", ()):
            if output.get("metadata", {}).get("coro") == MARK["coro"]:
                yield output["data"]
