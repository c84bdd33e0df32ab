"""docs/reference.md names everything public, and its examples are true."""

import doctest
import importlib
import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[1] / "docs" / "reference.md").read_text("utf-8")


def test_the_examples_run_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", PAGE, re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "", "", 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted) == (0, PAGE.count("\n>>> "))
    assert (tmp_path / "workers.html").exists()


@pytest.mark.parametrize(
    "module", ["", ".net", ".observe", ".aio", ".views", ".course"]
)
def test_every_public_name_is_described(module):
    names = importlib.import_module(f"coro{module}").__all__
    assert [n for n in names if not re.search(rf"[` .]{n}[`(]", PAGE)] == []
