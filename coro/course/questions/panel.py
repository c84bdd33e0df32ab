"""What the quiz and the practice widgets share."""

from collections.abc import Callable, Sequence

import ipywidgets

from coro.course.checker.quoting import own_traceback
from coro.course.markup import BAD, CALM, block, card
from coro.views.portable import Portable

# The z-index lifts the panel above the overlay that turns slides.
_STYLE = f"""<style>
.coro-panel {{ position: relative; z-index: 1; padding: 0.3em 0.9em;
  border-left: 4px solid {CALM}; font-size: var(--jp-content-font-size1); }}
.coro-panel .widget-html, .coro-panel .widget-html-content, .coro-panel .widget-label,
.coro-panel .jupyter-button, .coro-panel input[type="text"] {{
  font-size: inherit; line-height: 1.5; min-width: 0; height: auto; }}
.coro-panel .widget-html-content {{ max-width: 100%; }}
.coro-panel .jupyter-button {{ padding: 0.2em 0.9em; font-weight: 600; }}
</style>"""


class Panel(Portable, ipywidgets.VBox):  # type: ignore[misc]
    """A column of widgets with one place, `feedback`, in which to answer back."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("coro-panel")
        self.feedback = ipywidgets.HTML()

    def show(self, children: Sequence[ipywidgets.Widget]) -> None:
        style = ipywidgets.HTML(_STYLE, layout={"display": "none"})
        self.children = (style, *children)

    def say(self, html: str) -> None:
        self.feedback.value = f'<div role="status">{html}</div>'

    def callback(self, action: Callable[[], None]) -> Callable[[object], None]:
        """Wrap `action`, whose error would otherwise go to a log that nobody reads."""

        def handle(_: object) -> None:
            try:
                action()
            except Exception as error:
                self.say(card("Something went wrong", block(own_traceback(error)), BAD))

        return handle


def row(children: Sequence[ipywidgets.Widget], **layout: str) -> ipywidgets.Box:
    """Widgets side by side, wrapping on a narrow page."""
    return ipywidgets.Box(
        children,
        layout={"flex_flow": "row wrap", "align_items": "flex-start", **layout},
    )
