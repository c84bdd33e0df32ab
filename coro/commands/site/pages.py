"""Whole pages: their contents, their links and the frame around them."""

import mimetypes
import posixpath
import re
from base64 import b64encode
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader, StrictUndefined

from coro.commands.links import slug
from coro.commands.material import Course
from coro.commands.seals import INDEX
from coro.commands.site import install_page
from coro.commands.site.cells import IN_JUPYTER, cells_as_html, markdown_as_html
from coro.course.place.parts import parts, roads
from coro.languages import ENGLISH, LANGUAGES
from coro.observe.messages import translated

LIVE = "live"
# This is Python's own table. The system's may give a picture a wrong type.
_TYPES = mimetypes.MimeTypes()


@dataclass(frozen=True)
class Page:
    name: str  # in a learner's folder
    address: str
    number: str  # such as "06"; only lessons have one
    title: str
    question: str  # the opening paragraph, as far as its first question mark
    sections: list[tuple[str, str]]  # (id, heading)
    body: str


def address(name: str) -> str:
    """Where the page for a file in a learner's folder is."""
    return re.sub(r"\.(ipynb|md)$", ".html", name)


def root_of(language: str) -> str:
    """Where a language's pages are, from the top of the site."""
    return "" if language == ENGLISH else f"{language}/"


def environment() -> Any:
    templates: Any = Environment(
        loader=PackageLoader("coro.commands.site"),
        autoescape=True,
        undefined=StrictUndefined,
        extensions=["jinja2.ext.i18n"],
    )
    templates.install_gettext_callables(translated, None, newstyle=True)
    templates.policies["ext.i18n.trimmed"] = True
    return templates


def render_site(
    course: Course, languages: list[str], *, live: bool = False
) -> tuple[dict[str, str], dict[str, bytes]]:
    """The HTML of every page, and each file that one links to, by their addresses."""
    linked: dict[str, bytes] = {}

    def page_of(name: str, html: str) -> Page:
        soup = BeautifulSoup(html, "html.parser")
        _drop_what_needs_jupyter(soup)
        linked.update(_resolve_links(soup, name, course))
        if name == install_page.HANDOUT:
            linked.update(install_page.with_wheel(soup, course))
        return _page(name, soup)

    lessons = [page_of(k, "".join(cells_as_html(v))) for k, v in course.lessons.items()]
    extras = [page_of(k, markdown_as_html(v)) for k, v in course.handouts.items()]
    templates = environment()
    opener = f"{LIVE}/lab/index.html?path=" if live else ""
    templates.globals.update(
        lessons=lessons, handouts=extras, live=opener, version=course.version
    )
    up = "../" if root_of(course.language) else ""
    others = [each for each in languages if each != course.language]
    templates.globals.update(
        parts=parts(),
        roads=roads(),
        language=LANGUAGES[course.language],
        others={up + root_of(each): LANGUAGES[each] for each in others},
    )
    site = {INDEX: templates.get_template("index.html").render(page=None, top="")}
    for page in lessons + extras:
        top = "../" * page.address.count("/")
        site[page.address] = templates.get_template("page.html").render(
            page=page, top=top
        )
    return site, linked


def _drop_what_needs_jupyter(soup: BeautifulSoup) -> None:
    """Take out words such as "press Shift+Enter", and a line that holds no others."""
    for words in soup.select(f".prose span.{IN_JUPYTER}"):
        line = words.parent
        words.extract()
        if line and not (line.get_text().strip() or line.find("img")):
            line.extract()


def _resolve_links(soup: BeautifulSoup, name: str, course: Course) -> dict[str, bytes]:
    """Aim links at pages, and put pictures in. Gives the files that it still needs."""
    linked = {}
    for attribute in ("href", "src", "poster"):
        for tag in soup.select(f"[{attribute}]"):
            url = urlsplit(str(tag[attribute]))
            if url.scheme or url.netloc:
                continue
            path = posixpath.join(posixpath.dirname(name), unquote(url.path))
            path = posixpath.normpath(path)
            is_section = not url.path and tag.find_parent(class_="prose")
            if is_section or path in course.lessons or path in course.handouts:
                url = url._replace(path=address(url.path), fragment=slug(url.fragment))
                tag[attribute] = url.geturl()
            elif path in course.files:
                kind = _TYPES.guess_type(path)[0]
                if tag.name == "img" and kind:
                    content = b64encode(course.files[path]).decode()
                    tag[attribute] = f"data:{kind};base64,{content}"
                else:
                    linked[path] = course.files[path]
    return linked


def _page(name: str, soup: BeautifulSoup) -> Page:
    for pilcrow in soup.select(".prose .anchor-link"):
        pilcrow.decompose()
    for heading in soup.select(".prose :is(h1, h2, h3, h4)"):
        heading["id"] = slug(str(heading.get("id", heading.get_text())))

    first = soup.select_one(".prose h1")
    whole_title = first.get_text() if first else name.removesuffix(".ipynb")
    number, dot, title = whole_title.partition(" · ")
    if not (dot and number[:1].isdigit()):
        number, title = "", whole_title
    opening = " ".join(
        p.get_text() for top in soup.select(".prose", limit=1) for p in top("p")
    )
    question = re.match(r"[^?？]*[?？]", opening)
    sections = [(str(h["id"]), h.get_text()) for h in soup.select(".prose h2")]
    return Page(
        name,
        address(name),
        number,
        title,
        question[0] if question else "",
        sections,
        str(soup),
    )
