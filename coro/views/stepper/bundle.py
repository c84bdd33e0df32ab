"""The renderer's files, joined for the places that cannot load files.

A widget's module and a saved page must each be one piece of text. So the modules are
put one after another without their imports. That keeps the meaning of only the plainest
imports and exports, and of names that do not clash. `test_bundle.py` holds both. They
are in no special order, so a module uses its imports only inside its functions.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from coro.languages import with_words
from coro.views.stepper.payload import to_json

RENDERER = Path(__file__).with_name("renderer")
# In this order, since a later rule overrides an earlier one.
STYLE_SHEETS = (
    "common shell manual panes code tasks waiting history steady narrow slide paper"
).split()

IMPORT = re.compile(r'\nimport \{(?:\s*\w+,)*\s*\w*\s*\} from "\./(\w+\.js)";')
EXPORT = re.compile(r"\nexport (?=function |class |const \w)")


def read(name: str) -> str:
    return (RENDERER / name).read_text(encoding="utf-8")


def script(*without: str) -> str:
    """The modules but for those named, with the style sheets inside `shell.js`."""
    names = sorted({path.name for path in RENDERER.glob("*.js")} - set(without))
    modules = EXPORT.sub("\n", IMPORT.sub("", "\n".join(map(read, names))))
    style = "\n".join(read(f"{name}.css") for name in STYLE_SHEETS)
    return modules.replace('const STYLE = "";', f"const STYLE = {to_json(style)};")


WIDGETS = script()
RECORDED = script("manual.js", "widget.js")


def widget_module(render: str) -> str:
    """What anywidget loads: `render` names a function of `widget.js`."""
    return f"{with_words(WIDGETS, 'stepper')}\nexport default {{ render: {render} }};\n"


def fragment(payload: str, index: int, still: str, panes: Sequence[str] = ()) -> str:
    """HTML that steps by itself. Where scripts may not run, `still` shows."""
    # Strict mode and the braces keep the renderer's names out of the page.
    return (
        f'<div class="coro-stepper">{still}'
        f'<script>"use strict";{{\n{with_words(RECORDED, "stepper")}\n'
        "recordedStepper(document.currentScript.parentElement, "
        f"{payload}, {index}, {to_json(panes)});\n"
        "}</script></div>"
    )
