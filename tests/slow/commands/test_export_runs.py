"""`coro export` with real kernels, tried on a course of two tiny lessons."""

import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from tiny_course import OPENING, PAGES, contents, soup, write

from coro.commands.cli import main

pytestmark = pytest.mark.usefixtures("course")


def test_it_runs_each_lesson_says_so_and_keeps_output_as_text(site, capsys):
    assert main(["export", str(site), "--english-only"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "[ 1/2] Running 00_one.ipynb",
        "[ 2/2] Running 01_two.ipynb",
        f"Wrote 4 pages. Open {site / 'index.html'} in a browser.",
    ]
    assert set(contents(site)) == PAGES
    one, two = soup(site / "00_one.html"), soup(site / "01_two.html")
    assert one.select_one(".printed").text == "<script>打印机</script>\n"
    assert one.select("article script") == []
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
        from coro.commands import cli, layout
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.environ["EXPORT"] = str(os.getpid())
        layout.ROOT, layout.HANDOUTS = pathlib.Path(sys.argv[1]), ()
        sys.exit(cli.main(["export", sys.argv[2]]))"""
    command = [sys.executable, "-c", program, course, site]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "coro: interrupted.\n")
    assert contents(site) == {}


def test_a_cell_finds_the_files_beside_it_and_its_pictures_show(site, course, page):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="9"/>'
    (course / "notebooks/box.svg").write_text(drawing)
    (course / "notebooks/helper.py").write_text("NAME = 'box.svg'")
    code = """if True:
        import helper, PIL.Image
        from IPython.display import HTML, SVG, Image
        PIL.Image.new("RGB", (20, 9)).save("made.jpg")
        display(SVG(helper.NAME), Image("made.jpg"), HTML("<img src='box.svg'>"))"""
    write(course, "01_two", "# 01 · Two\n![a box](box.svg)", code)
    before = contents(course)

    assert main(["export", str(site), "--english-only"]) == 0
    page.goto((site / "01_two.html").as_uri())
    widths = page.locator("img").evaluate_all("all => all.map(i => i.naturalWidth)")
    assert widths == [30, 30, 20, 30]
    assert set(contents(site)) == PAGES
    assert contents(course) == before
