"""Text as HTML that is escaped and follows the theme of the page."""

import re
from html import escape

from coro.views.stepper.highlight import highlight
from coro.views.timeline import Picture

GOOD = "var(--jp-success-color1, #388e3c)"
BAD = "var(--jp-warn-color1, #f57c00)"
CALM = "var(--jp-brand-color1, #1976d2)"
TINT = "rgba(128, 128, 128, 0.12)"
BOX = f"background: {TINT}; margin: 0.4em 0; padding: 0.5em 0.7em; border-radius: 4px"
MONO = "font-family: var(--jp-code-font-family, monospace)"

_CODE = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
_COLOURS = {
    "keyword": "keyword-color, #008000",
    "pause": "keyword-color, #008000",
    "defined": "def-color, #00f",
    "literal": "string-color, #ba2121",
    "comment": "comment-color, #408080",
}


def inline(text: str) -> str:
    """Escape `text`. Backticks mark code; nothing else is markup."""
    pieces = _CODE.split(text)
    html = [_no_maths(pieces[0])]
    for source, rest in zip(pieces[2::3], pieces[3::3], strict=True):
        style = f"{MONO}; background: {TINT}; color: inherit; padding: 0 0.2em"
        html.append(f'<code style="{style}">{escape(source.strip())}</code>')
        html.append(_no_maths(rest))
    return "".join(html)


def _no_maths(text: str) -> str:
    # A hole has spaces round it in Chinese, in case it is filled with code.
    text = re.sub(r"(?<=[\u3001-\u9fff]) (?=[\u3001-\u9fff])", "", text)
    # MathJax pairs dollar signs only within one element.
    return escape(text).replace("$", "<span>$</span>")


def prose(text: str) -> str:
    """Paragraphs, split at blank lines."""
    return "".join(
        f'<div style="margin: 0.4em 0">{inline(paragraph)}</div>'
        for paragraph in text.split("\n\n")
        if paragraph
    )


def block(text: str, *, python: bool = False) -> str:
    """Preformatted text; Python gets the colours of the notebook's own cells."""
    body = _highlight(text) if python else escape(text)
    return (
        f'<pre style="{MONO}; font-size: 0.93em; line-height: 1.35; color: inherit; '
        f'{BOX}; white-space: pre; overflow-x: auto">{body}</pre>'
    )


def _highlight(source: str) -> str:
    def coloured(kind: str, text: str) -> str:
        if not kind:
            return escape(text)
        style = f"color: var(--jp-mirror-editor-{_COLOURS[kind]})"
        return f'<span style="{style}">{escape(text)}</span>'

    lines = highlight(tuple(source.splitlines()))
    return "\n".join("".join(coloured(*word) for word in line) for line in lines)


def image(picture: Picture) -> str:
    """An image that needs no file."""
    return (
        f'<img alt="{escape(picture.alt)}" style="max-width: min(100%, 44em)" '
        f'src="{picture.address}">'
    )


def card(title: str, body: str, colour: str = CALM) -> str:
    """A titled box. The title says in words whatever the colour says."""
    return (
        f'<div class="coro-card" style="border-left: 4px solid {colour}; '
        "padding: 0.3em 0.9em; line-height: 1.5; max-width: 56em; "
        f'overflow-wrap: anywhere"><strong>{inline(title)}</strong>{body}</div>'
    )
