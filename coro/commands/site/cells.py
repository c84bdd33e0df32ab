"""A notebook's cells as HTML."""

import copy
import re
from base64 import b64encode
from collections.abc import Iterator
from functools import partial
from html import escape
from urllib.parse import unquote

from nbconvert.filters import ansi2html, markdown2html
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from coro.commands.links import relink
from coro.course.catalog import lookup, lookup_task
from coro.course.checker.markup import prose
from coro.course.hints import solution
from coro.course.notebooks import exercise_cells, stage_cells
from coro.observe.messages import say, translated

# A cell with this tag, or a span of this class, says what can be done only in Jupyter.
IN_JUPYTER = "in-jupyter"
_PICTURES = ("image/png", "image/svg+xml", "image/jpeg", "image/gif", "image/webp")


def with_solutions(notebook: NotebookNode) -> NotebookNode:
    """A copy that runs each solution after its check, for later cells to use."""
    notebook = copy.deepcopy(notebook)
    for name, stub in list(exercise_cells(notebook)):
        cells = notebook.cells
        following = range(cells.index(stub) + 1, len(cells))
        check = next(index for index in following if cells[index].cell_type == "code")
        cells[check].metadata.checks = name
        solution = new_code_cell(lookup(name).code, metadata={"solves": name})
        cells.insert(check + 1, solution)
    for name, cell in stage_cells(notebook):
        cell["metadata"]["stage"] = name
    return notebook


def cells_as_html(notebook: NotebookNode) -> Iterator[str]:
    """Each cell of a lesson that went through `with_solutions` and was run."""
    answers: set[str] = set()
    for cell in notebook.cells:
        if IN_JUPYTER in cell.metadata.get("tags", ()):
            continue
        if cell.cell_type == "markdown":
            yield markdown_as_html(relink(cell.source, partial(_pasted, cell)))
        elif cell.cell_type == "raw":
            yield f'<pre class="printed">{escape(cell.source)}</pre>'
        elif "exercise" in cell.metadata.get("tags", ()):
            yield _cell(cell, label=say("Your turn"))
        elif name := cell.metadata.get("checks"):
            # Checking a bug shows its symptom, but checking a blank shows nothing.
            yield _cell(cell, outputs=bool(lookup(name).stub))
        elif name := cell.metadata.get("stage"):
            yield _cell(cell, outputs=False)
            # One solution serves every stage, so it comes only after the last.
            yield _help(name, solve=name == [*stage_cells(notebook)][-1][0])
        elif name := cell.metadata.get("solves"):
            answers.add(lookup(name).defines)
            yield _help(name)
        elif answers & set(re.findall(r"(?<![.\w])(\w+)\(", cell.source)):
            yield _cell(cell, label=say("Run here with the solution"))
        else:
            yield _cell(cell)


def markdown_as_html(text: str) -> str:
    return f'<div class="prose">{markdown2html(text)}</div>'


def _pasted(cell: NotebookNode, address: str) -> str:
    """The picture itself, if `address` names one that was pasted into `cell`."""
    for name, forms in cell.get("attachments", {}).items():
        if f"attachment:{name}" in (address, unquote(address)):
            kind, content = next(iter(forms.items()))
            return _data_address(kind, content)
    return address


def _data_address(kind: str, base64: str) -> str:
    return f"data:{kind};base64,{''.join(base64.split())}"


def _code(source: str) -> str:
    return str(highlight(source, PythonLexer(), HtmlFormatter()))


def _cell(cell: NotebookNode, *, label: str = "", outputs: bool = True) -> str:
    heading = f'<div class="label">{label}</div>' if label else ""
    shown = "".join(map(_output, cell.outputs)) if outputs else ""
    # A stepper finds its `print-step-N` among these. JupyterLab's page has them too.
    tags = escape(" ".join(cell.metadata.get("tags", ())))
    body = heading + _code(cell.source) + shown
    return f'<div class="cell" data-coro-tags="{tags}">{body}</div>'


def _output(output: NotebookNode) -> str:
    if output.output_type == "stream":
        return f'<pre class="printed {output.name}">{ansi2html(output.text)}</pre>'
    if output.output_type == "error":
        traceback = ansi2html("\n".join(output.traceback))
        return f'<pre class="printed stderr">{traceback}</pre>'
    if words := output.metadata.get("coro", {}).get("on_the_site"):
        return f'<pre class="printed">{escape(words)}</pre>'
    data = output.data
    if "text/html" in data:
        return f'<div class="shown">{data["text/html"]}</div>'
    if "text/markdown" in data:
        return f'<div class="shown">{markdown_as_html(data["text/markdown"])}</div>'
    text = data.get("text/plain", "")
    if kind := next((kind for kind in _PICTURES if kind in data), None):
        is_text = kind == "image/svg+xml"
        content = b64encode(data[kind].encode()).decode() if is_text else data[kind]
        picture = _data_address(kind, content)
        about = output.metadata.get(kind, {})
        size = f' width="{about["width"]}"' if "width" in about else ""
        alt = escape(about.get("alt", text))
        return f'<div class="plot"><img alt="{alt}"{size} src="{picture}"></div>'
    return f'<pre class="printed">{ansi2html(text)}</pre>'


def _help(name: str, solve: bool = True) -> str:
    exercise = lookup_task(name)
    folds = [
        (say("Hint {n}", n=n), prose(translated(hint)))
        for n, hint in enumerate(exercise.hints, 1)
    ]
    if solve:
        worked = solution(name)
        folds.append((say("Solution"), _code(worked.code) + prose(worked.text)))
    advice = say("This page cannot run your answer. Work it out, then compare.")
    return (
        f'<div class="help"><p>{advice}</p>'
        + "".join(f"<details><summary>{a}</summary>{b}</details>" for a, b in folds)
        + "</div>"
    )
