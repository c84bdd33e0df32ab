"""docs/reference.md names everything public, and the docs' examples are true."""

import doctest
import importlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "reference.md").read_text("utf-8")


@pytest.mark.parametrize(
    "name",
    ["README.md", "docs/reference.md", "docs/asyncio.md", "docs/asyncio-races.md"],
)
def test_the_examples_run_as_shown(name):
    page = (ROOT / name).read_text("utf-8")
    blocks = re.findall(r"```pycon\n(.*?)```", page, re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "", "", 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted) == (0, page.count("\n>>> ")) != (0, 0)


@pytest.mark.parametrize(
    "module", ["", ".net", ".observe", ".aio", ".views", ".course"]
)
def test_every_public_name_is_described(module):
    names = importlib.import_module(f"coro{module}").__all__
    assert [n for n in names if not re.search(rf"[` .]{n}[`(]", PAGE)] == []
