"""`coro trace`. It gives its process to the script, so each run has one of its own."""

import sys

import pytest
from traced_scripts import DEADLOCK, TRACE, WORKERS, finish, page_in, start, trace

from coro.commands.cli import main

NOSY = """\
import argparse, asyncio, atexit, dataclasses, os, pickle, sys
import comm  # also a module that our views load

@dataclasses.dataclass
class Order:
    dish: "str"

async def main():
    print(__name__, __file__, __spec__, sys.argv, sys.path[0], comm.SIBLING)
    print(pickle.loads(pickle.dumps(Order(input()))), ascii("café"))
    os.chdir("..")
    await asyncio.sleep(0)
    raise KeyError("no soup")

atexit.register(lambda: print(sys.modules["__main__"].Order, sys.argv[1:]))
asyncio.run(main())
"""


def test_a_script_runs_as_under_python_and_its_page_stays_where_it_was_asked(tmp_path):
    here, script = tmp_path / "here", "我的 folder/a b.py"
    (here / script).parent.mkdir(parents=True)
    (here / script).write_text(NOSY, encoding="utf-8-sig", newline="\r\n")
    (here / script).with_name("comm.py").write_text("SIBLING = 'mine'")
    words = [script, "-o", "other.html", "--", "--help"]
    status, out, err = finish(start(here, sys.executable, *words), "soup\n")
    traced = finish(start(here, *TRACE, *words), "soup\n")

    assert (status, err.splitlines()[-1]) == (1, "KeyError: 'no soup'")
    assert traced == (
        status,
        out,
        f"{err}coro: This run has an error: `main` (task 1) raised KeyError: 'no soup'"
        f"\ncoro: wrote {here / 'run.html'}. It holds the program's code, prints and "
        "local variables, so look for secrets before you share it.\n",
    )
    assert "Stepper: 2 steps of main" in page_in(here)
    assert list(tmp_path.rglob("*.html")) == [here / "run.html"]


def test_a_deadlock_is_told_and_a_second_run_replaces_the_page(tmp_path):
    status, _, err = trace(tmp_path, DEADLOCK)
    assert status == 1
    assert err.splitlines()[:2] == [
        "coro: This run ends in a deadlock.",
        "  script.py:6: `main` (task 1) waits for `task_done` on queue `jobs`, which "
        "never came for 1 item",
    ]
    assert "this is a deadlock" in page_in(tmp_path)

    assert trace(tmp_path, WORKERS)[:2] == (0, "Ada is done\nBo is done\n")
    assert "this is a deadlock" not in page_in(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"run.html", "script.py"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.py"], "cannot read absent.py: No such file"),
        (["-m", "absent.cli"], "there is no module named 'absent.cli'"),
        (["--own", "absent", "script.py"], "there is no module named 'absent'"),
        (["folder.html"], "cannot read folder.html"),
        (["lesson.ipynb"], "start a cell with `%%stepper`"),
        (["wide.py"], "UTF-16"),
        (["broken.py"], "line 2"),
        (["-o", "script.py", "script.py"], "-o needs the name of a page"),
        (["-o", "", "script.py"], "-o needs the name of a page"),
        (["-o", "folder.html", "script.py"], "-o needs the name of a page"),
        (["-o", "absent/run.html", "script.py"], "cannot write absent/run.html"),
        (["-o", "mine.html", "script.py"], "mine.html exists, and is not a page"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(
    words, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    files = {
        "script.py": b"print('ran')",
        "broken.py": b"print('ran')\nawait main()",
        "wide.py": "print('ran')".encode("utf-16"),
        "mine.html": b"<p>My essay",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "folder.html").mkdir()

    assert main(["trace", *words]) == 1
    out, err = capsys.readouterr()
    assert (out, message in err) == ("", True)
    assert {p.name: p.read_bytes() for p in tmp_path.iterdir() if p.is_file()} == files
