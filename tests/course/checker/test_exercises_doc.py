"""The examples in docs/exercises.md and probes.md do what the pages say."""

import re
from collections import defaultdict
from pathlib import Path

import answers

from coro.course import check

DOCS = Path(__file__).parents[3] / "docs"
PAGES = [(DOCS / name).read_text("utf-8") for name in ("exercises.md", "probes.md")]


def test_the_examples_work_together(monkeypatch):
    for marked in ("RIGHT", "WRONG"):
        monkeypatch.setattr(answers, marked, defaultdict(list))
    names = {}
    for example in re.findall(r"```python\n(.*?)```", "".join(PAGES), re.S):
        exec(example, names)

    (right,), ((wrong, phrase),) = answers.RIGHT["evens"], answers.WRONG["evens"]
    assert check(names["EVENS"], right).passed
    assert phrase in check(names["EVENS"], wrong).diagnosis
    assert names["CALLING"].answer == 1
