"""Whole pages: their contents, their links and the frame around them."""

import mimetypes
import posixpath
import re
from base64 import b64encode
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


class Page:
    def __init__(self, name: str, html: str, course: Course) -> None:
        """`name` is that of its file in a learner's folder."""
        self.name, self.address = name, address(name)
        soup = BeautifulSoup(html, "html.parser")
        _drop_what_needs_jupyter(soup)
        self.linked = _resolve_links(soup, name, course)
        if name == install_page.HANDOUT:
            self.linked |= install_page.with_wheel(soup, course)
        for pilcrow in soup.select(".prose .anchor-link"):
            pilcrow.decompose()
        for heading in soup.select(".prose :is(h1, h2, h3, h4)"):
            heading["id"] = slug(str(heading.get("id", heading.get_text())))
        self.body = str(soup)
        self.sections = [(h["id"], h.get_text()) for h in soup.select(".prose h2")]

        first = soup.select_one(".prose h1")
        title = first.get_text() if first else name.removesuffix(".ipynb")
        # Only a lesson has a number, such as "06".
        numbered = re.fullmatch(r"(?s)(\d.*?) · (.*)", title)
        self.number, self.title = numbered.groups() if numbered else ("", title)
        opening = " ".join(
            p.get_text() for top in soup.select(".prose", limit=1) for p in top("p")
        )
        question = re.match(r"[^?？]*[?？]", opening)
        self.question = question[0] if question else ""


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
    lessons = [
        Page(name, "".join(cells_as_html(notebook)), course)
        for name, notebook in course.lessons.items()
    ]
    handouts = [
        Page(k, markdown_as_html(v), course) for k, v in course.handouts.items()
    ]
    up = "../" if root_of(course.language) else ""
    others = [each for each in languages if each != course.language]
    templates = environment()
    templates.globals.update(
        lessons=lessons,
        handouts=handouts,
        live=f"{LIVE}/lab/index.html?path=" if live else "",
        version=course.version,
        parts=parts(),
        roads=roads(),
        language=LANGUAGES[course.language],
        others={up + root_of(each): LANGUAGES[each] for each in others},
    )
    site = {INDEX: templates.get_template("index.html").render(page=None, top="")}
    template = templates.get_template("page.html")
    linked: dict[str, bytes] = {}
    for page in lessons + handouts:
        top = "../" * page.address.count("/")
        site[page.address] = template.render(page=page, top=top)
        linked |= page.linked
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
