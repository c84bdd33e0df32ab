"""A notebook's cells as HTML."""

from collections.abc import Iterator
from html import escape

from nbconvert.filters import ansi2html, markdown2html
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from coro.course.catalog import lookup
from coro.course.markup import prose
from coro.course.notebooks import exercise_cells, names_in


def cells_as_html(notebook: NotebookNode) -> Iterator[str]:
    """Each cell of a lesson that was run, with help after each exercise's check."""
    exercises = {cell["id"]: name for name, cell in exercise_cells(notebook)}
    exercise = ""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            yield markdown_as_html(cell.source)
        elif cell.id in exercises:
            exercise = exercises[cell.id]
            yield _cell(cell, label="Your turn")
        elif exercise in names_in(cell, "check"):
            yield _cell(cell) + _help(exercise)
            exercise = ""
        elif cell.cell_type == "code":
            yield _cell(cell)


def markdown_as_html(text: str) -> str:
    return f'<div class="prose">{markdown2html(text)}</div>'


def _code(source: str) -> str:
    return str(highlight(source, PythonLexer(), HtmlFormatter()))


def _cell(cell: NotebookNode, label: str = "") -> str:
    heading = f'<div class="label">{label}</div>' if label else ""
    outputs = "".join(map(_output, cell.outputs))
    return f'<div class="cell">{heading}{_code(cell.source)}{outputs}</div>'


def _output(output: NotebookNode) -> str:
    if output.output_type == "stream":
        return f'<pre class="printed {output.name}">{ansi2html(output.text)}</pre>'
    if output.output_type == "error":
        traceback = ansi2html("\n".join(output.traceback))
        return f'<pre class="printed stderr">{traceback}</pre>'
    data = output.data
    if "text/html" in data:
        return f'<div class="shown">{data["text/html"]}</div>'
    if "text/markdown" in data:
        return f'<div class="shown">{markdown_as_html(data["text/markdown"])}</div>'
    text = data.get("text/plain", "")
    if "image/png" in data:
        picture = f"data:image/png;base64,{data['image/png'].strip()}"
        width = output.metadata.get("image/png", {}).get("width")
        size = f' width="{width}"' if width else ""
        return (
            f'<div class="plot"><img alt="{escape(text)}"{size} src="{picture}"></div>'
        )
    return f'<pre class="printed">{ansi2html(text)}</pre>'


def _help(name: str) -> str:
    exercise = lookup(name)
    folds = [(f"Hint {n}", prose(hint)) for n, hint in enumerate(exercise.hints, 1)]
    folds.append(("Solution", _code(exercise.code) + prose(exercise.why)))
    return (
        '<div class="help"><p>This page cannot run your answer. Work it out and '
        "compare, or have it checked in JupyterLab with <code>coro start</code>.</p>"
        + "".join(f"<details><summary>{a}</summary>{b}</details>" for a, b in folds)
        + "</div>"
    )
