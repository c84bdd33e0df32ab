"""What a teacher adds to a lesson reaches a learner's copy, and the site."""

import codecs
from base64 import b64encode

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook, new_raw_cell
from tiny_course import PAGES, contents, soup, write

from coro.commands.cli import main
from coro.commands.layout import LEDGER

pytestmark = pytest.mark.usefixtures("course", "no_kernel")
PICTURE = b"\x89 a picture"
ENCODED = b64encode(PICTURE).decode()


def add(course, name, content=PICTURE):
    (course / name).parent.mkdir(parents=True, exist_ok=True)
    (course / name).write_bytes(content)


def prose(folder):
    return nbformat.read(folder / "01_two.ipynb", as_version=4).cells[0].source


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "mine"


@pytest.mark.parametrize(
    ("file", "markdown", "kind"),
    [
        ("notebooks/a.png", "![a](a.png)", "png"),
        ("notebooks/a.JPG", '![a](./a.JPG "A title")', "jpeg"),
        ("notebooks/图 (1).gif", "![a](<图 (1).gif>)", "gif"),
        ("notebooks/my pictures/a.svg", "![a](my%20pictures/a.svg)", "svg+xml"),
        ("docs/images/a.png", "![a](../docs/images/a.png)", "png"),
        ("docs/a b.png", '<img width="9" src="../docs/a b.png">', "png"),
        ("docs/a.png", "![a][1]\n\n[1]: ../docs/a.png", "png"),
        ("docs/a.png", "[![a](../docs/a.png)](../docs/glossary.md)", "png"),
    ],
)
def test_a_picture_is_carried(file, markdown, kind, course, mine, site, capsys):
    add(course, file)
    write(course, "01_two", f"# 01 · Two\n\n{markdown}")
    assert main(["copy", str(mine)]) == main(["export", str(site)]) == 0
    assert (mine / file.removeprefix("notebooks/")).read_bytes() == PICTURE
    expected = markdown.replace("../", "").replace("a b.", "a%20b.").replace("./", "")
    assert prose(mine).endswith(expected)
    assert (
        soup(site / "01_two.html").img["src"] == f"data:image/{kind};base64,{ENCODED}"
    )
    assert capsys.readouterr().err == ""


def test_pictures_that_are_pasted_or_on_the_web_stay(course, mine, site):
    web = "https://example.invalid/a.png?size=2"
    text = f'![a](attachment:a%20b.png) <img src="attachment:a b.png"> ![]({web})'
    write(course, "01_two", text, attachments={"a b.png": {"image/png": ENCODED}})
    assert main(["copy", str(mine)]) == main(["export", str(site)]) == 0
    assert prose(mine) == text and ENCODED in (mine / "01_two.ipynb").read_text("utf-8")
    sources = [image["src"] for image in soup(site / "01_two.html")("img")]
    assert sources == [f"data:image/png;base64,{ENCODED}"] * 2 + [web]


def test_a_copy_has_all_files_beside_and_a_site_those_with_links(course, mine, site):
    linked = {"a b.pdf", "notes.md", "extra.ipynb", "docs/sheet.pdf"}
    for name in [*linked, "data/jobs.csv", ".DS_Store", "__pycache__/a.pyc"]:
        add(course, name if name.startswith("docs/") else f"notebooks/{name}")
    add(course, "docs/exam.pdf")
    add(course, "notebooks/my-course/00_one.ipynb")
    links = ["a%20b.pdf#page=2", "notes.md", "extra.ipynb", "../docs/sheet.pdf"]
    write(course, "01_two", " ".join(["# 01 · Two\n", *(f"[a]({x})" for x in links)]))

    assert main(["copy", str(mine)]) == main(["export", str(site)]) == 0
    pages = {"00_one.ipynb", "01_two.ipynb", "docs/glossary.md"}
    assert set(contents(mine)) == pages | linked | {"data/jobs.csv", LEDGER}
    both = {root + name for root in ("", "zh/") for name in PAGES | linked}
    assert set(contents(site)) == both
    found = [link["href"] for link in soup(site / "01_two.html").select("article a")]
    assert found == [link.removeprefix("../") for link in links]


def test_a_linked_file_is_renewed_unless_it_was_changed_on_the_site(course, site):
    write(course, "01_two", "# 01 · Two\n[a](a.pdf)")
    for version in (b"first", b"second"):
        add(course, "notebooks/a.pdf", version)
        assert main(["export", str(site)]) == 0
        assert (site / "a.pdf").read_bytes() == version
    (site / "a.pdf").write_bytes(b"mine")
    before = contents(site)
    assert main(["export", str(site)]) == 1
    assert contents(site) == before


@pytest.mark.parametrize("verb", ["copy", "export"])
@pytest.mark.parametrize("link", ["gone.png", "attachment:gone.png", "../gone.png"])
def test_a_picture_that_cannot_be_carried_is_named(verb, link, course, site, capsys):
    write(course, "01_two", f"# 01 · Two\n![a]({link})")
    assert main([verb, str(site)]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert "01_two.ipynb" in line and "gone.png" in line


def test_code_that_looks_like_a_link_is_left_alone(course, mine, capsys):
    text = "`calls[0](task.name)`\n```python\ncalls[i](../docs/a.md)\n```"
    write(course, "01_two", text)
    main(["copy", str(mine)])
    assert prose(mine) == text
    assert capsys.readouterr().err == ""


def test_a_lesson_with_a_raw_cell_and_no_title_is_exported(course, site):
    cells = [new_raw_cell("<b>raw</b>"), new_markdown_cell("<h2>A part</h2>")]
    nbformat.write(new_notebook(cells=cells), course / "notebooks/01_two.ipynb")
    assert main(["export", str(site)]) == 0
    page = soup(site / "01_two.html")
    assert (
        page.article.text.strip() == "<b>raw</b>A part" and "01_two" in page.title.text
    )


def test_files_saved_on_windows_give_the_same_copy(course, mine, tmp_path):
    main(["copy", str(tmp_path / "plain")])
    for name, content in contents(course).items():
        add(course, name, codecs.BOM_UTF8 + content.replace(b"\n", b"\r\n"))
    assert main(["copy", str(mine)]) == 0
    assert contents(mine) == contents(tmp_path / "plain")


@pytest.mark.parametrize("verb", ["copy", "export"])
@pytest.mark.parametrize("content", [b"", b'{"cells": [', b"[]", b"{}", b"\xe9"])
def test_a_broken_source_gets_one_line(verb, content, course, site, capsys):
    add(course, "notebooks/01_two.ipynb", content)
    assert main([verb, str(site)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"coro: cannot use {course / 'notebooks/01_two.ipynb'}: ")
    assert not site.exists()
