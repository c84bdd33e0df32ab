"""The stamp is a stored format, and the browser's way in reads it too."""

import json

import pytest
from old_folders import cell

from coro.commands.live.kernel.requests import update
from coro.course.updating.edition import Edition, is_later, marks, stamp_of

CELLS = [
    cell("# 06 · 调度", "markdown", "title", slideshow={"slide_type": "slide"}),
    cell("def f(): ...", id="answer", tags=["exercise"]),
    cell('check("f", f)', id="check"),
]
SAVED = {
    "lesson": "06_a.ipynb",
    "course": "0.1.0",
    "solved": False,
    "cells": [
        "title markdown 993648fb70ab 4ba0 915.8a8 ",
        "answer code f101184311fa 43c8 3d.4dc f",
        "check code 49bd4c0259ac 4413 3d.c5b ",
    ],
    "version": 1,
    "digest": "0a07cc75375b",
}


def test_a_stamp_that_was_saved_still_fits_its_cells():
    edition = Edition("06_a.ipynb", "0.1.0", False, marks({"cells": CELLS}))
    assert stamp_of({"metadata": {"coro": SAVED}}) == edition
    assert edition.stamp() == SAVED


@pytest.mark.parametrize("cells", [None, 5, [5], ["too short"]])
def test_a_damaged_stamp_is_no_stamp(cells):
    assert stamp_of({"metadata": {"coro": SAVED | {"cells": cells}}}) is None


def test_versions_are_compared_as_numbers():
    assert is_later("0.10.0", "0.9.1") and not is_later("0.2.0rc1", "0.2.0")


def test_the_browser_gets_the_merge_or_the_reason_for_none():
    new = {"cells": CELLS, "metadata": {"coro": SAVED}, "nbformat_minor": 5}
    old = new | {"cells": [*CELLS, cell("'half an emoji: \ud83d'", id="own")]}
    texts = {"old": json.dumps(old), "new": json.dumps(new)}
    merged = json.loads(update(texts)["text"])
    assert merged["cells"][-1]["source"] == ["'half an emoji: \ud83d'"]
    assert update(texts | {"old": '{"cells": [5]}'}) == {
        "summary": "This file is damaged (cell 1 holds no text). It is left as it is."
    }
