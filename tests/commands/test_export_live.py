"""What `coro export --live` does to a folder, and how it fails."""

import re
import sys

import pytest
from tiny_course import PAGES, contents, soup, write

from coro.commands import seals
from coro.commands.cli import main
from coro.commands.errors import CommandError
from coro.commands.live import downloads
from coro.commands.site import files

pytestmark = pytest.mark.usefixtures("course", "no_kernel")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")


@pytest.fixture
def edition(monkeypatch):
    """Stands in for the built edition. A test may change it between two exports."""
    edition = {"lab/index.html": b"lab", "build/old/1.abc.js": b"one"}
    monkeypatch.setattr(files, "require_tools", lambda: None)
    monkeypatch.setattr(files, "build", lambda course: dict(edition))
    return edition


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """Empties PATH and the cache. Gives a function that puts a script on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CORO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(downloads, "find_spec", lambda name: name != "pip" or None)
    monkeypatch.delenv("UV", raising=False)

    def add(name, script=""):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / name).chmod(0o755)

    return add


def export(site):
    return main(["export", str(site), "--live"])


def live_files(site):
    return {k: v for k, v in contents(site / "live").items() if k != "exported.json"}


def buttons(page):
    return [a["href"] for a in soup(page).select("a.button") if "live/" in a["href"]]


def test_each_page_opens_itself_live_and_the_index_the_playground(site, edition):
    assert export(site) == 0
    opener = "live/lab/index.html?path="
    assert {name: buttons(site / name) for name in PAGES} == {
        "index.html": ["live/lab/index.html", f"{opener}playground.ipynb"],
        "00_one.html": [f"{opener}00_one.ipynb"],
        "01_two.html": [f"{opener}01_two.ipynb"],
        "docs/glossary.html": [f"../{opener}docs/glossary.md"],
    }
    assert live_files(site) == edition
    assert (site / ".nojekyll").exists() and (site / "serve.py").exists()


def test_without_live_no_page_has_a_button_and_an_old_edition_stays(
    site, edition, capsys
):
    export(site)
    assert main(["export", str(site)]) == 0
    assert [buttons(site / name) for name in PAGES] == [[]] * len(PAGES)
    assert live_files(site) == edition
    assert "live is left as it was" in capsys.readouterr().err


def test_a_page_leaves_out_what_can_be_done_only_in_jupyter(site, course):
    only = '<span class="in-jupyter">Press **Enter**.</span>'
    write(course, "00_one", f"# 00 · One\n\nLook. {only}\n\n{only}\n\n- Yes\n- {only}")
    write(course, "01_two", "Press Enter.", metadata={"tags": ["in-jupyter"]})
    main(["export", str(site)])
    lines = soup(site / "00_one.html").select("article :is(p, li)")
    assert [line.text.strip() for line in lines] == ["Look.", "Yes"]
    assert soup(site / "01_two.html").article.text.strip() == "1"


def test_a_second_export_renews_the_edition_and_nothing_else(site, edition):
    edition["build/2.abc.js"] = b"two"
    export(site)
    mine = {"files/mine.txt": b"mine", "build/2.abc.js": b"edited"}
    (site / "live/files").mkdir()
    for name, content in mine.items():
        (site / "live" / name).write_bytes(content)
    edition.clear()
    edition.update({"lab/index.html": b"newer", "build/1.def.js": b"one"})

    assert export(site) == 0
    assert live_files(site) == edition | mine
    assert not (site / "live/build/old").exists()


@pytest.mark.parametrize("name", ["lab/index.html", "exported.json"])
@pytest.mark.parametrize("content", [b"mine", b'{"mine": 1}', b"[]"])
def test_an_edited_file_stops_it_before_a_lesson_runs(
    name, content, site, edition, capsys
):
    export(site)
    (site / "live" / name).write_bytes(content)
    before = contents(site)
    capsys.readouterr()

    assert export(site) == 1
    said = capsys.readouterr()
    assert "Running" not in said.out
    assert said.err.startswith(f"coro: {site / 'live' / name} is in the way")
    assert contents(site) == before


def test_an_export_that_was_stopped_half_way_is_renewed(site, edition, monkeypatch):
    export(site)
    edition.update({"lab/index.html": b"second", "last.js": b"never written"})
    write_whole = seals.write_whole

    def stop_at_the_last(path, content):
        if path.name == "last.js":
            raise KeyboardInterrupt
        write_whole(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(seals, "write_whole", stop_at_the_last)
        files.export(site, ["en"], live=True)
    edition["lab/index.html"] = b"third"
    assert export(site) == 0
    assert live_files(site) == edition


def test_a_missing_extra_is_named_at_once(site, monkeypatch, capsys):
    monkeypatch.setattr(downloads, "find_spec", lambda name: None)
    assert export(site) == 1
    said = capsys.readouterr()
    assert said.out == "" and said.err.startswith("coro: --live needs the extra `live`")
    assert not site.exists()


def test_a_missing_npm_is_named_at_once(site, tools, capsys):
    assert export(site) == 1
    said = capsys.readouterr()
    assert said.out == "" and said.err.startswith("coro: --live needs npm")
    assert not site.exists()


@posix_only
@pytest.mark.parametrize(
    ("npm", "words"),
    [
        ("echo 'code ENOTFOUND\nno network' >&2; exit 1", "network up?.*ENOTFOUND"),
        (f'echo x > "${{5#*=}}/pyodide-{downloads.PYODIDE}.tgz"', "hash is wrong"),
    ],
)
def test_a_failed_download_is_one_line_and_is_not_kept(
    npm, words, site, tools, tmp_path, capsys
):
    tools("node")
    tools("npm", npm)
    assert export(site) == 1
    said = capsys.readouterr()
    assert "Running" not in said.out
    assert re.fullmatch(f"coro: .*{words}.*\n", said.err)
    assert contents(site) == {} and list((tmp_path / "cache").iterdir()) == []


@posix_only
def test_wheels_are_asked_for_by_their_hashes_and_only_once(tools, tmp_path):
    with pytest.raises(CommandError, match="needs uv or pip"):
        downloads.wheels()
    tools("uv", f'echo "$@" >> "{tmp_path}/asked"')
    assert downloads.wheels() == downloads.wheels()
    [asked] = (tmp_path / "asked").read_text().splitlines()
    assert "--require-hashes" in asked.split()
