"""The renderer's files, joined for the places that cannot load files.

A widget's module and a saved page must each be one piece of text. So the modules are
put one after another without their imports. That keeps the meaning of only the plainest
imports and exports, and of names that do not clash, so anything else is refused.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from coro.views.stepper.payload import to_json

RENDERER = Path(__file__).with_name("renderer")
# In this order, since a later rule overrides an earlier one.
STYLE_SHEETS = (
    "shell manual panes code tasks waiting history narrow slide paper".split()
)

# A top-level statement starts its line, and what is inside one is indented.
IMPORT = re.compile(r'\nimport \{((?:\s*\w+,)*\s*\w*\s*)\} from "\./(\w+\.js)";')
DECLARATION = re.compile(
    r"\n(export )?(?:async )?(?:function\*?|class|const|let) (\w+|\[[\w, ]+\])"
)
UNKNOWN = re.compile(
    r"""\n(?:[ ]*(?:import|export)|var)\b.*
      | \n(?:const|let)[ ](?!\w|\[[\w, ]+\][ ]=).*
      | import(?:\(|\.meta).*""",
    re.VERBOSE,
)


def read(name: str) -> str:
    return (RENDERER / name).read_text(encoding="utf-8")


def script(entry: str) -> str:
    """A module and all that it imports, each once and before it is needed."""
    modules: dict[str, str] = {}
    homes: dict[str, str] = {}  # the module that declares each top-level name
    exported: set[tuple[str, str]] = set()

    def add(module: str, importers: tuple[str, ...]) -> None:
        if module in importers:
            raise ValueError(f"{' imports '.join((*importers, module))}: a circle.")
        if module in modules:
            return
        text = f"\n{read(module)}"
        for names, source in IMPORT.findall(text):
            add(source, (*importers, module))
            for name in re.findall(r"\w+", names):
                if (source, name) not in exported:
                    raise ValueError(f"{module} imports {name}, which {source} lacks.")
        for export, names in DECLARATION.findall(text):
            for name in re.findall(r"\w+", names):
                if name in homes:
                    raise ValueError(f"{homes[name]} and {module} both declare {name}.")
                homes[name] = module
                if export:
                    exported.add((module, name))
        modules[module] = bare(module, text)

    add(entry, ())
    return "".join(modules.values())


@cache  # the two scripts share most of their modules
def bare(module: str, text: str) -> str:
    """A module's text without its imports and exports."""
    text = DECLARATION.sub(
        lambda found: found[0].replace("\nexport ", "\n"), IMPORT.sub("", text)
    )
    if unknown := UNKNOWN.search(text):
        raise ValueError(
            f"{module} cannot be joined to the others, because of "
            f'`{unknown[0].strip()}`. Write `import {{ a, b }} from "./c.js";`, and '
            "`export` only before `function`, `class` or `const` with a plain name."
        )
    return text


def widget_module(render: str) -> str:
    """What anywidget loads: `render` names a function of `widget.js`."""
    return f"{WIDGETS}\nexport default {{ render: {render} }};\n"


STYLE = "\n".join(read(f"{name}.css") for name in STYLE_SHEETS)
WIDGETS = script("widget.js")
RECORDED = script("recorded.js")


def fragment(payload: str, index: int, still: str, panes: Sequence[str] = ()) -> str:
    """HTML that steps by itself. Where scripts may not run, `still` shows."""
    # Strict mode and the braces keep the renderer's names out of the page.
    return (
        f'<div class="coro-stepper">{still}'
        f'<script>"use strict";{{\n{RECORDED}\n'
        "recordedStepper(document.currentScript.parentElement, "
        f"{to_json(STYLE)}, {payload}, {index}, {to_json(panes)});\n"
        "}</script></div>"
    )
