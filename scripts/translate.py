"""Renew the catalogues from the English, and list what is wrong with each translation.

python scripts/translate.py
"""

import ast
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from string import Formatter
from unicodedata import east_asian_width

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from coro.commands.live.edition import PLAYGROUND
from coro.commands.material import read_course
from coro.commands.site.pages import environment
from coro.commands.translation import catalogue_of
from coro.course.authoring import Exercise, Quiz
from coro.course.catalog import held_by, homes
from coro.course.checker.project import Stage
from coro.course.work import outline
from coro.course.work.saved import read
from coro.languages import ENGLISH, FOLDER, LANGUAGES, catalogue
from coro.languages.texts import Change, in_code, in_diagram, in_markdown
from coro.observe.messages import Message

ROOT = Path(__file__).parents[1]
SAYS = {"say": 1, "counted": 2}  # how many of the first arguments are templates
# The terminal and the teacher's report stay in English.
IN_ENGLISH = re.compile(r"coro/commands/(?!site/|live/|translation)")

_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_SUM = rf"(?:{_STRING})(?:\s*\+\s*(?:{_STRING}))*"
_SCRIPT_SAYS = re.compile(rf"\bsay\(\s*({_SUM})|\bcounted\(\s*({_SUM}),\s*({_SUM})")
_QUOTED = re.compile(r"``.+?``|`[^`]+`|<code>.*?</code>")
_LINK = re.compile(r"(?<=\]\()[^)\s]+|https?://[\w./#-]*\w|</?[a-z][^>]*>")

# By catalogue, then by text: where it is, and what kind of text it is.
Texts = dict[str, dict[str, tuple[str, str]]]


def texts() -> Texts:
    found: Texts = defaultdict(dict)
    messages: set[str] = set()  # The kernel reads their catalogues as one.

    def note(name: str, place: str, kind: str) -> Change:
        def add(text: str) -> str:
            words = re.search("[A-Za-z]{2}", _LINK.sub("", _QUOTED.sub("", text)))
            is_message = name.startswith(("messages", "exercises"))
            is_known = text in (messages if is_message else titles)
            if (words or kind == "message") and not is_known:
                found[name].setdefault(text, (place, kind))
                messages.update([text] if is_message else [])
            return text

        return add

    titles = [lesson.title for lesson in outline.lessons()]
    for title in titles:
        note("messages", "titles", "text")(title)
    for template in sorted(ROOT.glob("coro/commands/site/templates/*.html")):
        for _, _, text in environment().extract_translations(
            template.read_text("utf-8")
        ):
            note("messages", template.name, "text")(
                text[0] if isinstance(text, tuple) else text
            )
    files = [*ROOT.glob("coro/**/*.py"), *ROOT.glob("coro/**/*.js")]
    files += ROOT.glob("etc/**/*.js")
    for path in sorted(files, key=lambda path: (_catalogue(path) != "messages", path)):
        place = path.relative_to(ROOT).as_posix()
        for text in () if IN_ENGLISH.match(place) else _said(path):
            note(_catalogue(path), place, "message")(text)
    for name, place, prose, code in _constants():
        for text in prose:
            if not isinstance(text, Message):
                note(name, place, "text")(text)
        in_code(code, note(name, place, "comment"))

    course = read_course()
    notebooks = {**course.lessons, PLAYGROUND.name: read(PLAYGROUND)}
    for file, notebook in notebooks.items():
        for cell in notebook["cells"]:
            name, place = catalogue_of(file), cell["id"]
            comment = note(name, place, "comment")
            if cell["cell_type"] == "markdown":
                in_markdown(cell["source"], note(name, place, "markdown"), comment)
            else:
                in_code(cell["source"], comment)
    for file, text in course.handouts.items():
        name = catalogue_of(file)
        in_markdown(text, note(name, file, "markdown"), note(name, file, "comment"))
    for file, content in course.files.items():
        if file.startswith("diagrams/"):
            in_diagram(content.decode(), note(catalogue_of(file), file, "label"))
    return found


def _catalogue(path: Path) -> str:
    if path.suffix == ".js":
        return "stepper" if "renderer" in path.parts else "page"
    lesson = re.search(r"lessons/lesson(\d\d)/", path.as_posix())
    return f"exercises/{lesson[1]}" if lesson else "messages"


def _said(path: Path) -> Iterator[str]:
    source = path.read_text("utf-8")
    if path.suffix == ".js":
        for sums in _SCRIPT_SAYS.findall(source):
            for each in filter(None, sums):
                yield "".join(map(ast.literal_eval, re.findall(_STRING, each)))
        return
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: call.lineno):
        for each in call.args[: SAYS.get(ast.unparse(call.func), 0)]:
            if isinstance(each, ast.Constant):
                yield str(each.value)


def _constants() -> Iterator[tuple[str, str, list[str], str]]:
    """What exercises and predictions look up as they are shown, and their code."""
    modules = [*homes(Exercise).values(), *homes(Stage).values(), *homes(Quiz).values()]
    for module in sorted({*modules}):
        name = _catalogue(Path(module.replace(".", "/")))
        for each in held_by(module, Exercise):
            labels = [label for cases in each.stages.values() for label in cases]
            prose = [*each.stages, *labels, *each.hints, each.why]
            yield name, each.name, prose, each.code
        for stage in held_by(module, Stage):
            yield name, stage.name, [*stage.cases, *stage.hints, stage.why], stage.code
        for quiz in held_by(module, Quiz):
            choices = [text for c in quiz.choices for text in (c.label, c.why)]
            yield name, quiz.name, [quiz.question, *choices], quiz.program


def fault(text: str, translation: str, kind: str) -> str:
    """How a translation fails to stand for its English, if it does."""

    def holes(words: str) -> list[tuple[str, str]]:
        parts = Formatter().parse(words)
        return sorted({(name, spec or "") for _, name, spec, _ in parts if name})

    def code(words: str) -> set[str]:
        return {" ".join(each.split()) for each in _QUOTED.findall(words)}

    def width(words: str) -> float:
        letters = unescape(re.sub("<.*?>", "", words))
        return sum(1 if east_asian_width(c) in "WF" else 0.55 for c in letters)

    if not translation:
        return "is not translated, or its English has changed"
    if kind == "message" and holes(text) != holes(translation):
        return "has other holes"
    if lost := code(text) ^ code(translation):
        return f"has other code: {' '.join(sorted(lost))}"
    if {*_LINK.findall(text)} != {*_LINK.findall(translation)}:
        return "has other links or tags"
    # Lessons and steppers speak of lines by their numbers.
    if kind == "comment" and text.count("\n") != translation.count("\n"):
        return "has another number of lines"
    if kind == "comment" and re.search('"""|"$', translation) and text[-1] != '"':
        return "would end its docstring"
    if kind == "label" and width(translation) > max(width(text) + 1, 4):
        return "is wider than its place in the diagram"
    bold = re.findall(r"\*\*.+?(.\*\*.?)", translation) if kind == "markdown" else []
    if any(re.fullmatch(r"[，。：；？！）”]\*\*\w", end) for end in bold):
        return "ends bold type in punctuation, where Markdown does not see the end"
    return ""


def faults(language: str, found: Texts) -> list[str]:
    return [
        f"{language}/{name}.po, {place}: {json.dumps(text[:50])} {wrong}"
        for name, entries in found.items()
        for text, (place, kind) in entries.items()
        if (wrong := fault(text, catalogue(language, name).get(text, ""), kind))
    ]


def renew(language: str, found: Texts) -> None:
    """A text that has moved keeps its translation. One that has changed is `fuzzy`."""
    known = catalogue(language, "**/*")
    for path in FOLDER.glob(f"{language}/**/*.po"):
        if path.relative_to(FOLDER / language).with_suffix("").as_posix() not in found:
            path.unlink()
    for name, entries in found.items():
        path = FOLDER / language / f"{name}.po"
        path.parent.mkdir(parents=True, exist_ok=True)
        template, old = Catalog(), Catalog()
        if path.exists():
            with path.open("rb") as file:
                old = read_po(file)
        for text, (place, kind) in entries.items():
            template.add(text, auto_comments=[f"{kind} in {place}"])
            # A few words may mean something else in another place.
            if text in known and text not in old and len(text.split()) > 3:
                old.add(text, known[text])
        old.update(template)
        for message in old:
            message.flags &= {"fuzzy"}
        with path.open("wb") as file:
            file.write(
                b'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'
            )
            write_po(file, old, width=0, omit_header=True, ignore_obsolete=True)
    catalogue.cache_clear()


def main() -> int:
    found, wrong = texts(), []
    for language in sorted({*LANGUAGES} - {ENGLISH}):
        renew(language, found)
        wrong += faults(language, found)
    print(*wrong, sep="\n")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
