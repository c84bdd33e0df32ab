"""Change where the links and pictures in Markdown lead, and leave the rest as it is."""

import re
from collections.abc import Callable
from urllib.parse import unquote

_CODE_OR_LINK = re.compile(
    r"""
    (?P<fence>```+|~~~+) .*? (?P=fence)
    | (?P<ticks>`+) (?:(?!\n\n).)+? (?P=ticks)
    | <!-- .*? -->
    | !?\[ (?P<label> (?: [^\[\]] | \[[^\[\]]*\] )* ) \]
        \( \s* (?: <(?P<angled>[^<>\n]+)> | (?P<bare> (?:[^\s()]|\([^\s()]*\))+ ) )
        (?: \s+ (?: "[^"]*" | '[^']*' ) )? \s* \)
    | ^[ ]{0,3} \[[^\[\]^]+\]: [ ]* <? (?P<defined> [^\s<>]+ )
    | \b(?:src|href|poster)= (?P<quote>["']) (?P<html> [^\n]+? ) (?P=quote)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def relink(markdown: str, aim: Callable[[str], str | None]) -> str:
    """Give each address to `aim` for a new one. None leaves only a link's label."""

    def replace(found: re.Match[str]) -> str:
        part = next((p for p in ("angled", "bare", "defined", "html") if found[p]), "")
        if not part:
            return found[0]
        address = aim(found[part])
        before = markdown[found.start() : found.start(part)]
        after = markdown[found.end(part) : found.end()]
        if found["label"] is not None:
            label = relink(found["label"], aim)  # which may be a picture
            if address is None:
                return label
            before = before.replace(f"[{found['label']}]", f"[{label}]", 1)
        return f"{before}{address or found[part]}{after}"

    return _CODE_OR_LINK.sub(replace, markdown)


def slug(fragment: str) -> str:
    """Make JupyterLab's and GitHub's names for a heading the same."""
    return re.sub(r"[^\w-]", "", unquote(fragment).lower())
