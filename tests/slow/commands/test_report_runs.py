"""Rechecks that take real time: whole courses, and code that has to be stopped."""

import signal
import subprocess
import sys
import time

import psutil
import pytest
from classroom import OWN_WORK, UNTIL, Homework, hand_in, report_on
from old_folders import release

from coro.commands.cli import main
from coro.commands.report import recheck
from coro.course.authoring import Exercise
from coro.course.catalog import homes

__all__ = ["release"]


def child_that_lingers(file):
    """A cell that starts a process in a session of its own, and notes both ids."""
    return f"""
import os, pathlib, subprocess, sys
words = [sys.executable, "-c", "import time; time.sleep(120)"]
child = subprocess.Popen(words, start_new_session=True)
pathlib.Path({str(file)!r}).write_text(f"{{os.getpid()}} {{child.pid}}")
"""


def still_running(file):
    ids = {*map(int, file.read_text().split())}
    assert len(ids) == 2
    for _ in range(50):
        every = psutil.process_iter(["status"])
        left = [p for p in every if p.pid in ids and p.info["status"] != "zombie"]
        time.sleep(0.1 if left else 0)
        if not left:
            break
    return left


def test_solved_courses_pass_whole_and_so_do_the_releases(tmp_path, release):
    assert main(["copy", str(tmp_path / "in" / "new"), "--solutions"]) == 0
    _, solved = release
    files = {f"old/{path.name}": path.read_bytes() for path in solved.glob("*.ipynb")}
    report = report_on(tmp_path, files, "--recheck")
    new, old = ([r for r in report.rows if r["student"] == s] for s in ("new", "old"))
    assert {r["exercise"] for r in new if r["verdict"] == "passed"} == {
        *homes(Exercise)
    }
    assert all(row["worked_solution"] for row in new)
    assert report.odd("new") == ""
    assert [r["verdict"] for r in old if r["file"] and "missing" not in r["notes"]] == [
        "passed"
    ] * 59
    assert "06_scheduler.ipynb is an older lesson" in report.odd("old")


def test_what_does_not_end_well_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(recheck, "MEMORY", 200 * 2**20)
    monkeypatch.setattr(recheck, "STATEMENT_SECONDS", 2)
    ids = tmp_path / "ids"
    crash = "import ctypes\ndef polite_total(*_): ctypes.string_at(0)"
    cells = {
        "endless": ("while True: pass", "still busy"),
        "in_c": ("import itertools\nsum(itertools.count())", "did not end"),
        "greedy": ("big = b'x' * 200_000_000", '200_000_000") kept taking more memory'),
        "hoard": ("big = b'x' * 140_000_000", '140_000_000") kept taking more memory'),
        "crash": ("import os\nos.abort()", "crashed"),
        "parent": (child_that_lingers(ids) + "input()", "keyboard"),
    }
    files = {}
    for student, (cell, _) in cells.items():
        work = Homework(checked=False, round_robin=OWN_WORK, run_until=UNTIL)
        files[f"{student}.ipynb"] = work.add(work.index("run_until"), cell)
    files["answer.ipynb"] = Homework(
        checked=False,
        round_robin="def round_robin(_):\n    while True: pass",
        polite_total=crash,
        run_until=UNTIL,
    )
    report = report_on(tmp_path, files, "--recheck")
    assert {*report.column("run_until").values()} == {"passed"}
    verdicts = report.column("round_robin")
    assert verdicts == {"answer": "failed", **dict.fromkeys(cells, "passed")}
    assert "crashed" in report.column("polite_total", "mistake")["answer"]
    for student, (_, words) in cells.items():
        assert words in report.odd(student)
    assert not still_running(ids)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGINT to send.")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_leaves_no_process_and_no_scratch_folder(tmp_path, monkeypatch, ending):
    ids = tmp_path / "ids"
    work = Homework(round_robin=OWN_WORK)
    work.add(1, child_that_lingers(ids), "import itertools\nsum(itertools.count())")
    hand_in(tmp_path, {"in/ada.ipynb": work, "scratch/": b""})
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    program = """
import signal, sys
from coro.commands.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main())"""
    words = [sys.executable, "-c", program, "report", "in", "out", "--recheck"]
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE) as command:
        while not (ids.exists() and ids.read_text()):
            assert command.poll() is None
            time.sleep(0.05)
        command.send_signal(ending)
        assert command.wait(30) == 130
        assert command.stderr.read().endswith(b"coro: interrupted.\n")
    assert not still_running(ids)
    assert not [*(tmp_path / "scratch").iterdir(), *(tmp_path / "out").iterdir()]
