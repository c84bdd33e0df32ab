"""What `coro export` does to a folder, tried on a course of two tiny lessons."""

import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from coro.commands import material
from coro.commands.cli import main
from coro.commands.site import files

PAGES = {"index.html", "00_one.html", "01_two.html", "docs/glossary.html"}
OPENING = """\
# 00 · One

You have a list. What is in `it`? Read [on](01_two.ipynb#Two,-too), or look up
[a word](../docs/glossary.md), but not in [the notes](../docs/lesson-notes.md)."""


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    root = tmp_path / "course"
    (root / "notebooks").mkdir(parents=True)
    (root / "docs").mkdir()
    (root / "docs/glossary.md").write_text("# Words\n[Back](../notebooks/00_one.ipynb)")
    write(root, "00_one", OPENING, "print('<script>打印机</script>')")
    write(root, "01_two", "# 01 · Two\n## Two, too", "6 * 7")
    monkeypatch.setattr(material, "ROOT", root)
    monkeypatch.setattr(material, "HANDOUTS", ("glossary.md",))
    return root


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(files, "execute", lambda notebook: notebook)


@pytest.fixture
def site(tmp_path):
    return tmp_path / "网站 site"


def write(root, name, prose, code):
    cells = [new_markdown_cell(prose), new_code_cell(code)]
    nbformat.write(new_notebook(cells=cells), root / f"notebooks/{name}.ipynb")


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def soup(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def test_it_runs_each_lesson_says_so_and_keeps_output_as_text(site, capsys):
    assert main(["export", str(site)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "[ 1/2] Running 00_one.ipynb",
        "[ 2/2] Running 01_two.ipynb",
        f"Wrote 4 pages. Open {site / 'index.html'} in a browser.",
    ]
    assert set(contents(site)) == PAGES
    one, two = soup(site / "00_one.html"), soup(site / "01_two.html")
    assert one.select_one(".printed").text == "<script>打印机</script>\n"
    assert one.script is None
    assert two.select_one(".printed").text == "42"


def test_a_cell_that_needs_an_answer_gets_the_solution_and_says_so(site, course):
    stub = new_code_cell("class Countdown: ...", metadata={"tags": ["exercise"]})
    check = 'from coro.course import check\ncheck("countdown", Countdown)'
    cells = [new_markdown_cell("# 01 · Two"), stub, new_code_cell(check)]
    cells.append(new_code_cell("list(Countdown(3))"))
    nbformat.write(new_notebook(cells=cells), course / "notebooks/01_two.ipynb")
    main(["export", str(site)])
    shown = [
        cell(recursive=False) for cell in soup(site / "01_two.html")(class_="cell")
    ]
    assert [[part.text.strip() for part in parts] for parts in shown] == [
        ["Your turn", "class Countdown: ..."],
        [check],
        ["Run here with the solution", "list(Countdown(3))", "[3, 2, 1]"],
    ]


def test_links_lead_to_pages_and_the_index_quotes_each_question(site, no_kernel):
    main(["export", str(site)])
    links = [link["href"] for link in soup(site / "00_one.html").select("article a")]
    assert links == ["01_two.html#two-too", "docs/glossary.html"]
    assert soup(site / "01_two.html").select_one("h2#two-too")
    assert soup(site / "docs/glossary.html").article.a["href"] == "../00_one.html"
    question = soup(site / "index.html").select_one(".question")
    assert question.text == "You have a list. What is in it?"


def test_a_second_export_renews_its_pages_and_nothing_else(site, course, no_kernel):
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
    assert set(contents(site)) == PAGES | set(mine)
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
def test_a_foreign_or_edited_page_stops_it_at_once(change, site, no_kernel, capsys):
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
    def save_meanwhile(notebook):
        (site / "index.html").write_bytes(b"mine")
        return notebook

    monkeypatch.setattr(files, "execute", save_meanwhile)
    assert main(["export", str(site)]) == 1
    assert contents(site) == {"index.html": b"mine"}


def test_a_lesson_that_fails_is_named_and_nothing_is_written(site, course, capsys):
    write(course, "00_one", OPENING, "1 / 0")
    assert main(["export", str(site)]) == 1
    assert capsys.readouterr().err == (
        "coro: 00_one.ipynb failed (ZeroDivisionError: division by zero), "
        "so nothing was written.\n"
    )
    assert contents(site) == {}


@pytest.mark.skipif(sys.platform == "win32", reason="os.kill cannot send Ctrl+C there")
def test_ctrl_c_stops_it_with_one_line(site, course):
    press = "import os, time\nos.kill(int(os.environ['EXPORT']), 2)\ntime.sleep(100)"
    write(course, "00_one", OPENING, press)
    program = """if True:
        import os, pathlib, signal, sys
        from coro.commands import cli, material
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.environ["EXPORT"] = str(os.getpid())
        material.ROOT, material.HANDOUTS = pathlib.Path(sys.argv[1]), ()
        sys.exit(cli.main(["export", sys.argv[2]]))"""
    command = [sys.executable, "-c", program, course, site]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "coro: interrupted.\n")
    assert contents(site) == {}
