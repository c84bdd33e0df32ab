"""What `coro export` does to a folder, tried on a course of two tiny lessons."""

import pytest
from tiny_course import PAGES, contents, soup, write

from coro.commands.cli import main
from coro.commands.site import files

# As the release sealed a page.
RELEASED_PAGE = (
    b"<h1>Coro</h1>\n<!-- Written by coro export: "
    b"63ae7105fba9691a2c401abe7ab48f176c4fb9a8a81c1e5cc28b2bc35314f9e5 -->\n"
)

pytestmark = pytest.mark.usefixtures("course", "no_kernel")


def test_links_lead_to_pages_and_the_index_quotes_each_question(site):
    main(["export", str(site)])
    links = [link["href"] for link in soup(site / "00_one.html").select("article a")]
    assert links == ["01_two.html#two-too", "docs/glossary.html"]
    assert soup(site / "01_two.html").select_one("h2#two-too")
    assert soup(site / "docs/glossary.html").article.a["href"] == "../00_one.html"
    question = soup(site / "index.html").select_one(".question")
    assert question.text == "You have a list. What is in it?"


def test_only_a_number_before_the_dot_is_a_lessons_number(site, course):
    write(course, "00_one", "# 00 · Locks · Part 1")
    write(course, "01_two", "# Extra · Queues")
    main(["export", str(site)])
    cards = soup(site / "index.html").select(".lessons li[data-lesson]")
    titles = [(card.select_one(".number").text, card.strong.text) for card in cards]
    assert titles == [("00", "Locks · Part 1"), ("", "Extra · Queues")]


def test_a_second_export_renews_its_pages_and_nothing_else(site, course):
    main(["export", str(site)])
    mine = {"notes.html": b"mine", "docs/plan.md": b"mine"}
    for name, content in mine.items():
        (site / name).write_bytes(content)
    # Checking a published site out of Git on Windows does this.
    page = site / "01_two.html"
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
    write(course, "01_two", "# 01 · Renamed", "1")

    assert main(["export", str(site)]) == 0
    assert soup(page).h1.text == "01 · Renamed"
    assert set(contents(site)) == {*PAGES, *(f"zh/{name}" for name in PAGES), *mine}
    assert mine.items() <= contents(site).items()


@pytest.mark.parametrize(
    "change",
    [
        lambda page: b"<h1>My home page</h1>",
        lambda page: b"",
        lambda page: b"\xff\xfe",
        lambda page: page.replace(b"Start the course", b"Start my course"),
        lambda page: page + b"<p>Homework is due on Friday.</p>",
    ],
)
def test_a_foreign_or_edited_page_stops_it_at_once(change, site, capsys):
    main(["export", str(site)])
    index = site / "index.html"
    index.write_bytes(change(index.read_bytes()))
    before = contents(site)
    capsys.readouterr()

    assert main(["export", str(site)]) == 1
    said = capsys.readouterr()
    assert said.out == "" and said.err.startswith(f"coro: {index} is in the way")
    assert contents(site) == before


def test_a_file_saved_while_the_lessons_run_is_left_alone(site, monkeypatch):
    def save_meanwhile(notebook, beside):
        (site / "index.html").write_bytes(b"mine")
        return notebook

    monkeypatch.setattr(files, "execute", save_meanwhile)
    assert main(["export", str(site)]) == 1
    assert contents(site) == {"index.html": b"mine"}


def test_it_replaces_a_site_that_the_release_wrote(site):
    (site / "docs").mkdir(parents=True)
    for name in PAGES:
        (site / name).write_bytes(RELEASED_PAGE)
    (site / "CNAME").write_bytes(b"mine")
    assert main(["export", str(site)]) == 0
    assert soup(site / "00_one.html").h1.text == "00 · One"
    assert RELEASED_PAGE not in contents(site).values()
    assert contents(site)["CNAME"] == b"mine"
