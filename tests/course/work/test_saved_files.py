"""A file as people leave it reads as a clean one does, or is refused with the cause."""

import json
import random

import pytest
from jupyter_server.services.contents.fileio import atomic_writing
from learner import Learner, code
from lesson_code import ROOT

from coro.course.work import saved
from coro.course.work.answers import answers
from coro.course.work.outline import lesson_of, lessons
from coro.course.work.records import predictions
from coro.course.work.saved import Unreadable, parse, read


@pytest.fixture(scope="module")
def text():
    learner = Learner("00")
    learner.answer("take_turns")
    learner.pick("tea_and_soup", 1, 0)
    return json.dumps(learner.notebook, indent=1, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_encodings_and_line_ends(text, encoding):
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n").splitlines(True)
    windows = json.dumps(notebook, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    assert parse(windows.encode(encoding)) == parse(text.encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \r\n", "is empty"),
        (b'{"cells": [', "is damaged .*line 1 column 12"),
        (b"[]", "it has no cells"),
        (b'{"cells": [{"source": ""}, 7]}', "cell 2 holds no text"),
        ('{"cells": "é"}'.encode("cp1252"), "not text in UTF-8"),
        pytest.param(b"[" * 200_000, "is damaged", id="deep"),
    ],
)
def test_a_file_of_no_use_is_refused_with_the_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(content)


def test_a_folder_a_lost_file_and_one_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "MAX_BYTES", 2_000_000)
    (tmp_path / "big").write_bytes(b'{"cells": []}'.ljust(2_000_001))
    for name, cause in {".": "not a file", "lost": "be read", "big": "of 2 MB"}.items():
        with pytest.raises(Unreadable, match=cause):
            read(tmp_path / name)


def test_a_value_of_the_wrong_type_anywhere_is_read_or_refused(text):
    def places(value):
        if isinstance(value, dict | list):
            for key in value if isinstance(value, dict) else range(len(value)):
                yield value, key
                yield from places(value[key])

    rng, verdicts = random.Random(0), set()
    for _ in range(300):
        notebook = json.loads(text)
        for holder, key in rng.sample(list(places(notebook)), 6):
            holder[key] = rng.choice([None, 7, "\ud800", [], [{}], {}, {"a": []}])
        try:
            notebook = parse(json.dumps(notebook).encode())
        except Unreadable:
            verdicts.add("refused")
        else:
            predictions(notebook)
            verdicts |= {
                each.verdict for each in answers(notebook, lesson_of(notebook))
            }
    assert verdicts >= {"refused", "passed", "not checked"}


def test_a_lesson_is_known_under_any_name_by_its_title_or_by_its_questions():
    for lesson in lessons():
        notebook = read(ROOT / "notebooks" / lesson.file)
        first, *rest = notebook["cells"]
        for cells in ([first], rest):
            assert lesson_of({"cells": cells}, "03_generators.ipynb") is lesson


def test_notes_that_try_an_exercise_are_no_lesson():
    notes = {"cells": [code('check("countdown", Countdown)')]}
    assert lesson_of(notes, "notes.ipynb") is None
    assert lesson_of(notes, "02_iterators.ipynb").name == "02_iterators"


def test_a_file_that_jupyter_is_saving_is_waited_for(text, tmp_path, monkeypatch):
    path = tmp_path / "00_start.ipynb"
    path.write_text("{}")
    with atomic_writing(str(path)) as file:
        pieces = [text[:500], text[500:]]
        monkeypatch.setattr(
            saved.time, "sleep", lambda _: (file.write(pieces.pop(0)), file.flush())
        )
        assert read(path) == parse(text.encode())
