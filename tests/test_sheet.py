"""The page to keep names only what exists."""

import asyncio
import re

import coro
from coro import aio
from coro.commands.layout import ROOT


def test_each_name_on_the_sheet_is_real():
    text = (ROOT / "docs/sheet.md").read_text("utf-8")
    ours = " ".join(row.split("|")[3] for row in text.splitlines() if row[:1] == "|")
    used = {
        coro: set(re.findall(r"(?<=`)[A-Z]\w+|(?<![.\w])\w+(?=\((?!\)))", ours)),
        asyncio: set(re.findall(r"\basyncio\.(\w+)", text)),
        aio: set(re.findall(r"\baio\.(\w+)", text)),
    }
    for module, names in used.items():
        assert len(names) >= 2
        assert [name for name in names if not hasattr(module, name)] == []
