"""The stepper of a recorded run, in a notebook or in a file of its own."""

import json
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from coro import mistakes
from coro.languages import LANGUAGES, language_now
from coro.observe import as_trace
from coro.observe.messages import say
from coro.views.portable import Portable, StaticForm
from coro.views.stepper import bundle
from coro.views.stepper.panes import chosen_panes
from coro.views.stepper.payload import check_size, payload, to_json
from coro.views.stepper.still import (
    PICTURE_PLACE,
    SKETCH,
    account,
    caption,
    sketch,
    summary,
)

PAGE = """\
<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title}</title>
<body style="max-width: 1100px; margin: auto; padding: 12px; font-family: sans-serif">
{stepper}
</body>
</html>
"""


class Stepper(Portable, anywidget.AnyWidget):
    """Goes through a run one step at a time, forwards and backwards.

    `source` is a Trace, or a Scheduler or a generator, which is run now for up to
    `max_steps` steps. `index` is the number of steps shown. `on_slides` names the
    panes that a slide shows, as in "code ready".
    """

    _esm = bundle.widget_module("renderRecorded")
    _payload = traitlets.Unicode().tag(sync=True)
    _on_slides = traitlets.List(traitlets.Unicode()).tag(sync=True)
    index = traitlets.Int(0).tag(sync=True)

    def __init__(
        self,
        source: Any,
        max_steps: int = 10_000,
        *,
        index: int = 0,
        on_slides: str | Iterable[str] = (),
    ) -> None:
        # Refusing now spares the wait for a recording that could not be shown.
        check_size(steps=mistakes.whole(max_steps, "max_steps", least=0))
        panes = chosen_panes(on_slides)
        self.trace = as_trace(source, max_steps)
        super().__init__(
            _payload=to_json(payload(self.trace)), _on_slides=panes, index=index
        )

    @traitlets.validate("index")
    def _keep_in_range(self, proposal: Any) -> int:
        # As a slider does, so that the two can be linked whatever their ranges.
        return max(0, min(int(proposal.value), len(self.trace.steps)))

    def __repr__(self) -> str:
        return summary(self.trace)

    def static_form(self) -> StaticForm:
        still = caption(self.trace) + PICTURE_PLACE
        drawn = sketch(self.trace)
        return {
            "text/plain": repr(self),
            "text/html": bundle.fragment(
                self._payload, self.index, still, self._on_slides
            ),
            # A time may be any kind of number, such as one of numpy's.
            SKETCH: json.dumps(drawn, default=float),
            "alt": drawn["alt"],
        }


def save_html(source: Any, path: str | PathLike[str]) -> None:
    """Write the stepper of `source` as one page that needs no kernel or network."""
    # The path is checked first, since recording uses the source up.
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"save_html() writes a web page, so its name must end in .html, but got "
            f"{path.name!r}. Did you mean {path.stem + '.html'!r}?"
        )
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(path.parent)!r} to save in.")
    trace = as_trace(source)
    index = source.index if isinstance(source, Stepper) else 0
    needs_trust = say(
        "<strong>This page needs its script in order to step.</strong> In JupyterLab, "
        "click <strong>Trust HTML</strong> above. Until then, here is the run in words."
    )
    still = f"<p>{needs_trust}</p>" + caption(trace) + account(trace)
    stepper = bundle.fragment(to_json(payload(trace)), index, still)
    language = LANGUAGES[language_now()].tag
    page = PAGE.format(language=language, title=say("Coro stepper"), stepper=stepper)
    # A name that the system could not decode holds characters that UTF-8 lacks.
    path.write_text(page, "utf-8", errors="backslashreplace")
