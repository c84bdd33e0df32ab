"""The wheel that a site carries, and the page that names it."""

import mimetypes
from zipfile import ZipFile

import pytest
from tiny_course import soup, write

from coro.commands import layout
from coro.commands.cli import main

pytestmark = pytest.mark.usefixtures("no_kernel")


@pytest.fixture(autouse=True)
def handout(course, monkeypatch):
    (course / "docs/install.md").write_text('# Install\n```sh\nget "WHEEL"\n```')
    monkeypatch.setattr(layout, "HANDOUTS", ("glossary.md", "install.md"))


def command(site):
    assert main(["export", str(site)]) == 0
    return soup(site / "docs/install.html").article.pre.text


def test_it_holds_what_a_learner_is_handed_and_no_teachers_file(site, course):
    for name in ("docs/exam.md", "docs/map.svg", "notebooks/.key", "notebooks/a.csv"):
        (course / name).write_text("content")
    write(course, "00_one", "# 00 · One\n![](../docs/map.svg)")
    command(site)
    [wheel] = site.glob("*.whl")
    held = [name.partition("commands/files/")[2] for name in ZipFile(wheel).namelist()]
    assert set(filter(None, held)) == {
        *("docs/glossary.md", "docs/install.md", "docs/map.svg", "notebooks/a.csv"),
        *("notebooks/00_one.ipynb", "notebooks/01_two.ipynb"),
    }


def test_its_address_changes_when_the_course_does_and_only_then(site, course):
    first = command(site)
    [wheel] = site.glob("*.whl")
    assert first.startswith(f'get "../{wheel.name}?v=')
    assert command(site) == first
    write(course, "01_two", "# 01 · Changed")
    assert command(site) != first


def test_a_picture_gets_its_type_whatever_the_system_says(site, course, monkeypatch):
    monkeypatch.setitem(mimetypes.types_map, ".svg", "text/plain")
    (course / "notebooks/map.svg").write_text("<svg/>")
    write(course, "00_one", "# 00 · One\n![](map.svg)")
    command(site)
    assert soup(site / "00_one.html").img["src"].startswith("data:image/svg+xml;")
