"""The words in Markdown, in code and in a diagram.

Each function gives every passage to `change`, and puts the result in its place. So the
same functions find what to translate, and translate it.
"""

import re
from collections.abc import Callable

Change = Callable[[str], str]

_CODE = re.compile(
    r'''^(?P<depth>[ ]*) """ (?P<docstring>(?s:.*?)) (?P<end>\s*""")
      | """(?s:.*?)""" | \'\'\'(?s:.*?)\'\'\'
      | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
      | ^(?P<indent>[ ]*) \#[ ] (?P<comment>.+ (?:\n(?P=indent)\#[ ].+)*)
      | \#[ ] (?!noqa|type:) (?P<remark>.+)''',
    re.VERBOSE | re.MULTILINE,
)
_MARKDOWN = re.compile(
    r"""^(?P<fence>```+|~~~+) (?P<kind>\w*) (?s:.*?) ^(?P=fence)
      | ^(?P<start>\#+[ ]) (?P<heading>.+)
      | (?P<paragraph>^\|.* | \S.* (?:\n(?!```|~~~).*\S.*)*)""",
    re.VERBOSE | re.MULTILINE,
)
_LABEL = re.compile(r"(<text[^>]*>)(.+?)(?=</text>)", re.DOTALL)


def in_code(source: str, change: Change) -> str:
    """Its comments and docstrings."""

    def lines(text: str, start: str) -> str:
        changed = change(text.replace(f"\n{start}", "\n"))
        return re.sub(r"\n(?=.)", f"\n{start}", changed)

    def replace(found: re.Match[str]) -> str:
        if found["docstring"]:
            depth = found["depth"]
            return f'{depth}"""{lines(found["docstring"], depth)}{found["end"]}'
        if found["comment"]:
            start = f"{found['indent']}# "
            return start + lines(found["comment"], start)
        return f"# {change(found['remark'])}" if found["remark"] else found[0]

    return _CODE.sub(replace, source)


def in_markdown(text: str, change: Change, comments: Change | None = None) -> str:
    """Its headings, paragraphs and rows, and the comments in its code."""

    def replace(found: re.Match[str]) -> str:
        if found["fence"]:
            has_comments = found["kind"] in ("python", "pycon", "sh")
            return in_code(found[0], comments or change) if has_comments else found[0]
        return (found["start"] or "") + change(found["heading"] or found["paragraph"])

    return _MARKDOWN.sub(replace, text)


def in_diagram(svg: str, change: Change) -> str:
    """Its labels. Of those that are code, only the comments."""

    def replace(found: re.Match[str]) -> str:
        tag, label = found.groups()
        return tag + (in_code(label, change) if "code" in tag else change(label))

    return _LABEL.sub(replace, svg)
