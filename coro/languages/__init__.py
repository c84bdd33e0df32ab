"""The course's languages. Each but English is a folder of gettext catalogues.

To import one, as in `from coro.languages import zh`, makes coro speak it.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coro.observe.messages import TRANSLATIONS


class Language(NamedTuple):
    name: str  # as its readers write it
    tag: str  # for a page's `lang`


ENGLISH = "en"
LANGUAGES = {ENGLISH: Language("English", "en"), "zh": Language("简体中文", "zh-CN")}
FOLDER = Path(__file__).parent

_ENTRY = r'(?m)^(#, fuzzy.*\n(?:#.*\n)*)?msgid ((?:".*"\n)+)msgstr ((?:".*"\n)+)'
_spoken = ENGLISH


@cache
def catalogue(language: str, *names: str) -> dict[str, str]:
    """The translations in these files, but for those whose English has changed."""

    def joined(lines: str) -> str:
        return str(json.loads(lines.replace('"\n"', "")))

    paths = [p for name in names for p in sorted(FOLDER.glob(f"{language}/{name}.po"))]
    return {
        joined(text): joined(translation)
        for path in paths
        for is_fuzzy, text, translation in re.findall(_ENTRY, path.read_text("utf-8"))
        if not is_fuzzy and '""\n' not in (text, translation)
    }


def language_now() -> str:
    return _spoken


def speak(language: str) -> None:
    """From now on, make every message in this language."""
    global _spoken
    _spoken = language
    TRANSLATIONS.clear()
    TRANSLATIONS.update(catalogue(language, "messages", "exercises/*"))


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = language_now()
    speak(language)
    try:
        yield
    finally:
        speak(before)


def with_words(script: str, name: str) -> str:
    """JavaScript whose `words.js` holds the catalogue of that name."""
    # The script may stand in a page, where `</script>` would end it.
    words = json.dumps(catalogue(language_now(), name)).replace("<", "\\u003c")
    return script.replace("const WORDS = {};", f"const WORDS = {words};")
