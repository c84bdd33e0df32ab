"""The renderer's files, joined for the places that cannot load files.

A widget's module and a saved page must each be one piece of text. So the modules are
put one after another without their imports, and their top-level names must not clash.
"""

import re
from html import escape
from importlib.resources import files

from coro.views.stepper.payload import to_json

RENDERER = files("coro.views.stepper") / "renderer"
# In this order, since a later rule overrides an earlier one.
STYLE_SHEETS = "shell manual panes code tasks waiting history narrow".split()
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export ", re.MULTILINE)


def read(name: str) -> str:
    return (RENDERER / name).read_text(encoding="utf-8")


def script(entry: str) -> str:
    """A module and all that it imports, each once and before it is needed."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in modules:
            text = read(name)
            for imported in IMPORT.findall(text):
                add(imported)
            modules[name] = EXPORT.sub("", IMPORT.sub("", text))

    add(entry)
    return "\n".join(modules.values())


def widget_module(render: str) -> str:
    """What anywidget loads: `render` names a function of `widget.js`."""
    return f"{script('widget.js')}\nexport default {{ render: {render} }};\n"


STYLE = "\n".join(read(f"{name}.css") for name in STYLE_SHEETS)
RECORDED = script("recorded.js")


def fragment(payload: str, index: int, summary: str, picture: str = "") -> str:
    """HTML that steps by itself. Where scripts may not run, it shows the rest."""
    # Strict mode and the braces keep the renderer's names out of the page.
    return (
        f'<div class="coro-stepper"><pre>{escape(summary)}</pre>{picture}'
        f'<script>"use strict";{{\n{RECORDED}\n'
        "const host = document.currentScript.parentElement;\n"
        f"recordedStepper(host, {to_json(STYLE)}, {payload}, {index});\n"
        "}</script></div>"
    )
