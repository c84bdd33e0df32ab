"""Showing the saved output of a lesson's cell that a browser cannot run.

Such a cell has a tag in the source lesson. Here it is known by its code, so it is the
same in any copy of the lesson, and once it is edited it really runs.
"""

import json
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, get_args

from coro.course.needs_install import (
    Need,
    install_link,
    where_it_runs,
    why_not_the_cell,
)
from coro.observe.messages import say, together

FILE = "coro/commands/live/kernel/saved.json"  # the export adds it to the package


def needs(cell: Mapping[str, Any]) -> list[str]:
    """What a cell's tags say that it needs."""
    tags = cell["metadata"].get("tags", ())
    return [need for need in get_args(Need) if f"needs-{need}" in tags]


def table(notebooks: Iterable[Mapping[str, Any]]) -> bytes:
    """The content of FILE, for these source lessons."""
    cells = [
        {
            "source": "".join(cell["source"]).strip(),
            "needs": needs(cell),
            "outputs": cell["outputs"],
        }
        for notebook in notebooks
        for cell in notebook["cells"]
        if cell["cell_type"] == "code" and needs(cell)
    ]
    return json.dumps(cells).encode()


@cache
def _cells() -> list[dict[str, Any]]:
    return list(json.loads(Path(__file__).with_suffix(".json").read_bytes()))


def stand_in(lines: list[str]) -> list[str]:
    """What to run for a cell. Later cells may use a marked one's definitions."""
    source = "".join(lines).strip()
    for number, cell in enumerate(_cells()):
        if cell["source"] == source:
            # This is imported late, so that the first cell does not wait for it.
            from coro.course.work.statements import statements

            lines = [f"{line}\n" for line in source.split("\n")]
            for each in statements(source):
                if not each.only_defines:
                    for index in range(each.line - 1, each.node.end_lineno or 0):
                        lines[index] = "\n"
            return [*lines, f"__import__('sys').modules[{__name__!r}].show({number})\n"]
    return lines


def show(number: int) -> None:
    from IPython.display import publish_display_data

    cell = _cells()[number]
    note = why_not_the_cell(*cell["needs"])
    if cell["outputs"]:
        note = together(note, say("Here is its saved output."))
    style = "border-left: 4px solid var(--jp-brand-color1); padding: 0.2em 0.9em"
    words = f"{escape(note)} {install_link()}"
    html = f'<div class="coro-saved" style="{style}">{words}</div>'
    publish_display_data(
        {"text/plain": together(note, where_it_runs()), "text/html": html}
    )
    for output in cell["outputs"]:
        if output["output_type"] == "stream":
            getattr(sys, output["name"]).write("".join(output["text"]))
        elif output["output_type"] == "error":
            print(f"{output['ename']}: {output['evalue']}", file=sys.stderr)
        else:
            data = {
                kind: "".join(content) if isinstance(content, list) else content
                for kind, content in output["data"].items()
            }
            publish_display_data(data, output["metadata"])


def install(shell: Any) -> None:
    shell.input_transformers_cleanup.insert(0, stand_in)
