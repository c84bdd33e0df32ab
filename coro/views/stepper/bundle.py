"""The renderer's files, joined for the places that cannot load files.

A widget's module and a saved page must each be one piece of text. So the modules are
put one after another without their imports. That keeps the meaning of only the plainest
imports and exports, and of names that do not clash. `test_bundle.py` holds both.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from coro.languages import with_words
from coro.views.stepper.payload import to_json

RENDERER = Path(__file__).with_name("renderer")
# In this order, since a later rule overrides an earlier one.
STYLE_SHEETS = (
    "shell manual panes code tasks waiting history narrow slide paper".split()
)

IMPORT = re.compile(r'\nimport \{(?:\s*\w+,)*\s*\w*\s*\} from "\./(\w+\.js)";')
EXPORT = re.compile(r"\nexport (?=function |class |const \w)")


def read(name: str) -> str:
    return (RENDERER / name).read_text(encoding="utf-8")


def script(entry: str) -> str:
    """A module and all that it imports, each once and before it is needed."""
    modules: dict[str, str] = {}

    def add(module: str) -> None:
        if module not in modules:
            text = f"\n{read(module)}"
            for source in IMPORT.findall(text):
                add(source)
            modules[module] = EXPORT.sub("\n", IMPORT.sub("", text))

    add(entry)
    return "".join(modules.values())


def widget_module(render: str) -> str:
    """What anywidget loads: `render` names a function of `widget.js`."""
    return f"{with_words(WIDGETS, 'stepper')}\nexport default {{ render: {render} }};\n"


STYLE = "\n".join(read(f"{name}.css") for name in STYLE_SHEETS)
WIDGETS = script("widget.js")
RECORDED = script("recorded.js")


def fragment(payload: str, index: int, still: str, panes: Sequence[str] = ()) -> str:
    """HTML that steps by itself. Where scripts may not run, `still` shows."""
    # Strict mode and the braces keep the renderer's names out of the page.
    return (
        f'<div class="coro-stepper">{still}'
        f'<script>"use strict";{{\n{with_words(RECORDED, "stepper")}\n'
        "recordedStepper(document.currentScript.parentElement, "
        f"{to_json(STYLE)}, {payload}, {index}, {to_json(panes)});\n"
        "}</script></div>"
    )
