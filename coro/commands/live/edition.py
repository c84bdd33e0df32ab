"""Put the live edition together."""

import json
import re
from contextlib import suppress
from hashlib import sha256
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import quote

import nbformat

from coro.commands import layout
from coro.commands.live import downloads
from coro.commands.live.kernel import saved
from coro.commands.live.lite import lite_files
from coro.commands.live.python import kernel_files
from coro.commands.live.trees import WEB, files_in, under, words
from coro.commands.material import Course
from coro.commands.translation import translate
from coro.languages import LANGUAGES, language_now
from coro.observe.messages import say

PLAYGROUND = Path(__file__).with_name("playground.ipynb")


def build(course: Course) -> dict[str, bytes]:
    """Every file of the live edition, by its path. No lesson is run."""
    sources = [json.loads(path.read_bytes()) for path in layout.lesson_paths()]
    # A cell is known by its text, which a translation changes.
    for source, lesson in zip(sources, course.lessons.values(), strict=True):
        for cell, handed_out in zip(source["cells"], lesson.cells, strict=True):
            cell["source"] = handed_out.source
    python = kernel_files({saved.FILE: saved.table(sources)})
    files = lite_files(contents(course))
    _add_to_pages(files, python, first=next(iter(course.lessons)))
    files |= under("page", files_in(WEB, only=["page.js", "place.js"]) | words())
    files |= under("python", python) | under("licenses", _licenses())
    return files | {"export.json": listing(files)}


def listing(files: dict[str, bytes]) -> bytes:
    """By this list, web/fresh.html keeps a browser's cache from hiding a new export."""
    digests = {
        quote(path, "/@"): sha256(content).hexdigest()[:8]
        for path, content in files.items()
        # The first has a digest in its name, web/page.js asks for the second, and no
        # page loads the third.
        if not re.fullmatch(r"build/\d+\.\w+\.js|python/\w+\.bin|licenses/.*", path)
    }
    return json.dumps(digests).encode()


def contents(course: Course) -> dict[str, bytes]:
    """The folder that a learner finds in the browser."""
    playground = nbformat.read(PLAYGROUND, as_version=4)
    translate({PLAYGROUND.name: playground}, {}, {})
    files = course.contents() | {PLAYGROUND.name: nbformat.writes(playground).encode()}
    return {name: _for_lite(name, content) for name, content in files.items()}


def _for_lite(name: str, content: bytes) -> bytes:
    """JupyterLite garbles a drawing that is not ASCII, so write the same in ASCII."""
    if name.lower().endswith(".svg"):
        with suppress(UnicodeDecodeError):
            return content.decode("utf-8-sig").encode("ascii", "xmlcharrefreplace")
    return content


def _add_to_pages(
    files: dict[str, bytes], python: dict[str, bytes], first: str
) -> None:
    sizes = {k.removesuffix(".bin"): len(v) for k, v in python.items() if ".bin" in k}
    edition = escape(json.dumps({"parts": sizes, "first": first})).encode()
    slow = say(
        "This is taking long. If it does not move, check the network and reload."
    )
    holes = {
        b"EDITION": edition,
        b"LOADING": say("Loading").encode(),
        b"SLOW": slow.encode(),
    }
    loading = (WEB / "loading.html").read_bytes()
    for hole, text in holes.items():
        loading = loading.replace(hole, text)
    lab = files["lab/index.html"].replace(b"</body>", loading + b"</body>")
    lab = lab.replace(b"</head>", (WEB / "fresh.html").read_bytes() + b"</head>", 1)
    files["lab/index.html"] = lab.replace(b"<title>JupyterLite", b"<title>Coro")
    script = (
        words()["words.js"].replace(b"export ", b"") + (WEB / "trouble.js").read_bytes()
    )
    head = b'<head><link rel="icon" href="data:,"><script>{\n%s}</script>' % script
    html = f'<html lang="{LANGUAGES[language_now()].tag}">'.encode()
    for name in ("index.html", "lab/index.html"):
        files[name] = (
            files[name].replace(b"<html>", html, 1).replace(b"<head>", head, 1)
        )


def _licenses() -> dict[str, bytes]:
    found = files_in(Path(__file__).with_name("licenses"))
    texts = files_in(downloads.wheels(), only=["*.dist-info/*LICEN*", "*-info/*COPY*"])
    for name, text in texts.items():
        found[f"{name.partition('-')[0]}/{name.rpartition('/')[2]}"] = text
    lite = distribution("jupyterlite-core").read_text("licenses/LICENSE") or ""
    return found | {"jupyterlite_core/LICENSE": lite.encode()}
