"""Rules that the page and Python both have. Each case is put to both."""

import copy
import json

import pytest
from live import Host
from old_folders import cell

from coro.commands.live.kernel import requests
from coro.commands.live.lite import extension_files
from coro.commands.live.trees import write_all
from coro.commands.material import Course
from coro.commands.survey import Survey
from coro.course.updating.edition import Edition, is_blank, marks
from coro.course.work.records import is_sound
from coro.views.portable import MARK, WIDGET_VIEW
from coro.views.save_hook import before_save


@pytest.fixture(scope="module")
def in_the_page(browser, tmp_path_factory):
    """Calls a function of the extension."""
    site = tmp_path_factory.mktemp("extension")
    write_all(site, extension_files())
    call = (
        "async ([url, name, given]) => (await import(url))[name](...JSON.parse(given))"
    )
    with Host(site) as host, browser.new_page() as page:
        page.goto(host.url)
        yield lambda file, name, *given: page.evaluate(
            call, [host.url + file, name, json.dumps(given)]
        )


PICK = {"version": 1, "kind": "prediction", "name": "q", "choices": ["a", "b"]}
PICK |= {"picks": [0, 1], "answer": 1}
PLACE = {"version": 1, "kind": "practice", "name": "p", "number": 2}
PLACE |= {"results": ["right"]}
VERDICT = {"version": 1, "kind": "verdict", "name": "e", "status": "passed"}
VERDICT |= {"judged": {}, "case": "", "miss": "", "finding": "", "diagnosis": ""}
SOUND = [
    *(PICK, PICK | {"kind": "review"}, PICK | {"later": "field"}),
    *(PLACE, PLACE | {"number": 1}, VERDICT, VERDICT | {"status": "not started"}),
]
UNSOUND = [
    *(PICK | {"version": each} for each in (2, "1", True)),
    *(PICK | {"picks": each} for each in ([], [2], [-1], ["0"], ["length"], [True], 0)),
    *(PICK | {"choices": each} for each in ([1, 2], "ab", None)),
    *(PICK | {"answer": 2}, PICK | {"name": None}, PICK | {"kind": "other"}),
    *(PLACE | {"number": each} for each in (0, 3, 1.5, "2", True)),
    *(PLACE | {"results": each} for each in (None, ["other"], [["right"]])),
    PLACE | {"number": 0, "results": []},
    *(VERDICT | {"status": "other"}, VERDICT | {"judged": []}, VERDICT | {"case": 1}),
]


def test_which_records_are_sound(in_the_page):
    for record in SOUND + UNSOUND:
        found = is_sound(record), in_the_page("records.js", "isSound", record)
        assert found == (any(record is each for each in SOUND),) * 2, record


NAME = "06_scheduler.ipynb"
CELLS = [cell(f"print({n}, '调度')", id=f"c{n}") for n in range(7)]
CELLS += [cell("![](attachment:a)", "markdown", "picture", tags=["x"])]
CELLS[-1]["attachments"] = {"a": {"image/png": ["AA\n", "BB"]}}
NOTES = [cell(f"mine = {n}") for n in range(8)]
OURS = Edition(NAME, "0.3.0", False, marks({"cells": [*CELLS, cell("new")]}))


def notebook(cells=CELLS, course="0.2.0", handed=None):
    edition = Edition(NAME, course, False, handed or marks({"cells": CELLS}))
    return {"cells": cells, "metadata": {"coro": edition.stamp()}}


@pytest.mark.parametrize(
    ("change", "blank"),
    [
        ({}, True),
        ({"source": "print(0, '调度')\r\n"}, True),
        ({"source": "print(1)"}, False),
        ({"execution_count": 1}, False),
        ({"outputs": [{"output_type": "stream"}]}, False),
        ({"metadata": {"tags": ["mine"]}}, False),
    ],
)
def test_which_lessons_are_blank(in_the_page, change, blank):
    held = notebook([CELLS[0] | change, *CELLS[1:]])
    assert is_blank(held) == blank
    assert requests.blank([json.dumps(held)]) == {"blank": [blank]}
    assert in_the_page("plugins/stamps.js", "mayBeBlank", held) or not blank


@pytest.mark.parametrize(
    ("path", "held", "behind"),
    [
        (NAME, notebook(), True),
        (NAME, notebook(course="0.3.0"), True),
        (NAME, notebook(course="0.3.0rc1"), True),
        (NAME, notebook(course="0.10.0"), False),
        (NAME, notebook(handed=OURS.cells), False),
        (NAME, {"cells": CELLS, "metadata": {}}, True),
        (NAME, notebook(NOTES), True),
        ("mine.ipynb", notebook(CELLS[:2]), True),
        ("mine.ipynb", notebook(CELLS[:1]), False),
        ("mine.ipynb", notebook(CELLS[:1] + NOTES), False),
    ],
)
def test_which_lessons_are_behind(in_the_page, tmp_path, path, held, behind):
    (tmp_path / path).write_text(json.dumps(held))
    course = Course({NAME: {"cells": [*CELLS, cell("new")]}}, version=OURS.course)
    assert any(Survey(tmp_path, course, None).old_lessons(solving=False)) == behind
    given = path, held, OURS.stamp()
    assert in_the_page("plugins/stamps.js", "isBehind", *given) == behind


@pytest.mark.parametrize("has_state", [False, True])
@pytest.mark.parametrize("portable", [False, True])
def test_which_widgets_are_saved(in_the_page, has_state, portable):
    data = {WIDGET_VIEW: {"model_id": "a"}, "text/plain": "words"}
    outputs = [{"data": data, "metadata": MARK if portable else {}}]
    held = {
        "cells": [{"outputs": outputs}],
        "metadata": {"widgets": {}} if has_state else {},
    }
    on_a_server = copy.deepcopy(held)
    before_save({"type": "notebook", "content": on_a_server}, None)
    in_a_browser = in_the_page("plugins/storage.js", "withoutWidgets", held)
    assert (on_a_server == held) == (not portable)
    if portable or has_state:
        assert in_a_browser == on_a_server
    else:  # Only a server's kernel outlives the page, and can draw the widget again.
        assert in_a_browser["cells"][0]["outputs"][0]["data"] == {"text/plain": "words"}
