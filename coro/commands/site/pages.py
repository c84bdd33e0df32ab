"""Whole pages: their contents, their links and the frame around them."""

import posixpath
import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader, StrictUndefined
from nbformat import NotebookNode

from coro.commands import material
from coro.commands.site.cells import cells_as_html, markdown_as_html

INDEX = "index.html"


@dataclass(frozen=True)
class Page:
    address: str
    number: str  # such as "06"; only lessons have one
    title: str
    question: str  # the opening paragraph, as far as its first question mark
    sections: list[tuple[str, str]]  # (id, heading)
    body: str


def address(name: str) -> str:
    """Where the page for a file in a learner's folder is."""
    return re.sub(r"\.(ipynb|md)$", ".html", name)


def render_site(
    lessons: Mapping[str, NotebookNode], handouts: Mapping[str, str]
) -> dict[str, str]:
    """The HTML of every page, by its address. Each page is complete in itself."""
    course = [_page(name, "".join(cells_as_html(n))) for name, n in lessons.items()]
    extras = [_page(name, markdown_as_html(text)) for name, text in handouts.items()]
    templates = Environment(
        loader=PackageLoader("coro.commands.site"),
        autoescape=True,
        undefined=StrictUndefined,
    )
    templates.globals.update(lessons=course, handouts=extras)
    site = {INDEX: templates.get_template("index.html").render(page=None, top="")}
    for page in course + extras:
        top = "../" * page.address.count("/")
        site[page.address] = templates.get_template("page.html").render(
            page=page, top=top
        )
    return site


def _page(name: str, html: str) -> Page:
    soup = BeautifulSoup(html, "html.parser")
    for pilcrow in soup.select(".prose .anchor-link"):
        pilcrow.decompose()
    for heading in soup.select(".prose :is(h1, h2, h3, h4)"):
        heading["id"] = _slug(str(heading["id"]))
    for link in soup.select(".prose a[href]"):
        url = urlsplit(str(link["href"]))
        if not url.scheme:
            url = url._replace(path=address(url.path), fragment=_slug(url.fragment))
            link["href"] = url.geturl()
    for image in soup.select(".prose img:not([src^='data:'])"):
        path = posixpath.join(posixpath.dirname(name), str(image["src"]))
        picture = material.pictures()[posixpath.normpath(path)]
        image["src"] = f"data:image/png;base64,{b64encode(picture).decode()}"

    number, _, title = soup.select(".prose h1")[0].get_text().rpartition(" · ")
    opening = " ".join(p.get_text() for p in soup.select(".prose")[0].select("p"))
    question = re.match(r"[^?]*\?", opening)
    sections = [(str(h["id"]), h.get_text()) for h in soup.select(".prose h2")]
    return Page(
        address(name),
        number,
        title,
        question[0] if question else "",
        sections,
        str(soup),
    )


def _slug(fragment: str) -> str:
    """Make JupyterLab's and GitHub's names for a heading the same."""
    return re.sub(r"[^\w-]", "", unquote(fragment).lower())
