"""The course's pages in the language that is being spoken."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath

from nbformat import NotebookNode

from coro.commands.links import relink, slug
from coro.languages import ENGLISH, catalogue, language_now
from coro.languages.texts import Change, in_code, in_diagram, in_markdown
from coro.observe.messages import say, translated


def catalogue_of(name: str) -> str:
    """The catalogue of a file in a learner's folder. A diagram shares its lesson's."""
    stem = PurePosixPath(name).stem
    if name.endswith(".md"):
        return f"docs/{stem}"
    return f"lessons/{stem.partition('_')[0]}"


def translate(
    lessons: Mapping[str, NotebookNode],
    handouts: dict[str, str],
    files: dict[str, bytes],
) -> None:
    """Change them in place. What has no translation, such as a teacher's, stays."""
    if language_now() == ENGLISH:
        return
    english = dict(handouts)

    def markdown(name: str, text: str) -> str:
        text = in_markdown(text, _words_of(name))
        return relink(text, partial(_to_heading, english, name))

    for name, notebook in lessons.items():
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = markdown(name, cell.source)
            elif cell.cell_type == "code":
                cell.source = in_code(cell.source, _words_of(name))
        for cell in notebook.cells:
            if cell.cell_type == "code" and not cell.source.startswith("%%"):
                why = say("A model translated this. No person has reviewed it.")
                line = f"from coro.languages import {language_now()}  # {why}"
                cell.source = f"{line}\n{cell.source}"
                break
    for name, text in english.items():
        handouts[name] = markdown(name, text)
    for name, content in files.items():
        if name.startswith("diagrams/") and name.endswith(".svg"):
            svg = in_diagram(content.decode(errors="surrogateescape"), _words_of(name))
            files[name] = svg.encode(errors="surrogateescape")


def _words_of(name: str) -> Change:
    words = catalogue(language_now(), catalogue_of(name))
    # A lesson's title, and the comments in a solution, are among the messages.
    return lambda text: words.get(text) or translated(text)


def _to_heading(handouts: Mapping[str, str], page: str, address: str) -> str:
    """A link to a section of a handout follows the translation of its heading."""
    path, _, fragment = address.partition("#")
    target = f"docs/{PurePosixPath(path or page).name}"
    for heading in re.findall(r"(?m)^#+ (.+)", handouts.get(target, "")):
        if fragment and slug(heading.replace(" ", "-")) == slug(fragment):
            return f"{path}#{slug(_words_of(target)(heading).replace(' ', '-'))}"
    return address
