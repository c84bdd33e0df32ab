"""No translation is missing, or has drifted from its English."""

import re

import pytest
import translate
from babel.messages.pofile import read_po

from coro.languages import ENGLISH, FOLDER, LANGUAGES, catalogue

each_language = pytest.mark.parametrize("language", sorted({*LANGUAGES} - {ENGLISH}))


@pytest.fixture(scope="module")
def texts():
    return translate.texts()


@each_language
def test_each_text_has_a_translation_that_fits_it(texts, language):
    assert sum(map(len, texts.values())) > 3000
    assert translate.faults(language, texts) == [], "Run scripts/translate.py"


@each_language
def test_the_catalogues_hold_those_texts_as_babel_reads_them(texts, language):
    for name, entries in texts.items():
        with (FOLDER / language / f"{name}.po").open("rb") as file:
            theirs = {each.id: each.string for each in read_po(file) if each.id}
        assert catalogue(language, name) == theirs
        assert theirs.keys() == entries.keys(), "Run scripts/translate.py"


@pytest.mark.parametrize(
    ("kind", "text", "translation", "fault"),
    [
        ("text", "Wait.", "", "not translated"),
        ("message", "{n} steps", "{m} 步", "other holes"),
        ("message", "{n:,} steps", "{n} 步", "other holes"),
        ("markdown", "Call `next`.", "调用 `send`。", "other code"),
        ("markdown", "[Next](07.ipynb)", "[下一课](08.ipynb)", "other links"),
        ("comment", "One\nand two", "一和二", "number of lines"),
        ("comment", "Say 'hi'", '说"你好"', "end its docstring"),
        ("label", "a task", "一个正在运行的任务", "wider"),
        ("markdown", "A **task** is", "**任务（task）**是", "bold"),
    ],
)
def test_each_kind_of_drift_is_named(kind, text, translation, fault):
    assert translate.fault(text, text, kind) == ""
    assert fault in translate.fault(text, translation, kind)


def test_a_changed_text_is_english_until_somebody_has_read_it(tmp_path, monkeypatch):
    for module in ("translate", "coro.languages"):
        monkeypatch.setattr(f"{module}.FOLDER", tmp_path)
    old, new = 'A "task" runs\nuntil it yields.', 'A "task" runs\nuntil it pauses.'
    translate.renew("xx", {"messages": {old: ("here", "text")}})
    path = tmp_path / "xx/messages.po"
    text = re.sub(r'msgstr ""\n', 'msgstr "任务"\n', path.read_text("utf-8"))
    path.write_text(text, "utf-8")
    assert catalogue("xx", "messages") == {old: "任务"}

    changed = {"messages": {new: ("here", "text")}}
    translate.renew("xx", changed)
    assert catalogue("xx", "messages") == {}
    assert "任务" in path.read_text("utf-8")
    (fault,) = translate.faults("xx", changed)
    assert fault.startswith("xx/messages.po, here:")
