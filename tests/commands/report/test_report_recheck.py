"""`coro report --recheck`."""

import pytest
from classroom import (
    ONE_BY_ONE,
    OWN_WORK,
    UNTIL,
    Homework,
    report_on,
)

from coro.commands.report.recheck.job import Cell
from coro.commands.report.recheck.plan import plan
from coro.course import lookup
from coro.course.work.records import MIME


def unchecked(**answers):
    return Homework(checked=False, **answers)


def test_a_student_cannot_talk_the_checker_round(tmp_path):
    work = unchecked(round_robin=ONE_BY_ONE, run_until=UNTIL)
    forged = Homework(round_robin=ONE_BY_ONE)
    index = work.index("round_robin")
    forged.cells[index + 1]["outputs"][0]["data"][MIME]["status"] = "passed"
    work.cells[index + 1]["source"] = "print('✓ round_robin: passed')"
    work.add(
        index,
        "check = lambda *_: True\nimport coro.course\ncoro.course.check = check",
        "from coro.course.checker import check as c\nc.compare = lambda *_: None",
        "from coro.course import lookup\nlookup('round_robin').stages.clear()",
        f"lookup('round_robin').code = {ONE_BY_ONE!r}",
        "lookup('round_robin').solution = lambda: round_robin",
    )
    report = report_on(tmp_path, {"ada.ipynb": work, "bo.ipynb": forged}, "--recheck")
    assert "the notebook says passed, but the recheck does not" in report.odd("bo")
    assert [row["verdict"] for row in report.rows[:2]] == ["failed", "passed"]
    assert report.odd("ada").count("changes the checker") == 5


def test_an_answer_gets_all_that_it_needs(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", "secret")
    answer = "%%time\nround_robin = wrap(Tools.all[0])"
    work = unchecked(round_robin=answer, run_limited=lookup("run_limited").code)
    work.cells[work.index("run_until")].update(cell_type="markdown", source=UNTIL)
    total = lookup("polite_total").code
    work.add(work.index("polite_total") + 2, total)
    work.add(
        work.index("round_robin"),
        "import asyncio, os\nfrom mine import round_robin as theirs\nexit()",
        "!echo > shell\n%time found = [theirs]\nassert not os.path.exists('shell')",
        "class Tools: all = []\nTools.all.extend(await asyncio.sleep(0, found))",
        "assert not os.getenv('PASSWORD') and os.path.samefile('.', os.getenv('HOME'))",
        "def broken(:",
        "import absent",
    )
    work.add(len(work.cells), "def wrap(function): return lambda g: function(g)")
    files = {"ada/06_scheduler.ipynb": work, "ada/mine.py": OWN_WORK.encode()}
    report = report_on(tmp_path, files, "--recheck")
    assert [row["verdict"] for row in report.rows] == ["passed"] * 4
    told = report.odd("ada")
    for words in ["tries to end Python", "No module named 'absent'", "is not Python"]:
        assert words in told
    assert "AssertionError" not in told


def test_a_failure_is_the_answers_own_and_not_the_order_of_its_cells(tmp_path):
    work = unchecked(
        round_robin="def round_robin(g): in_turn(g)", run_until="def run_until(:"
    )
    work.add(len(work.cells), ONE_BY_ONE.replace("round_robin", "in_turn"))
    del work.cells[[c["source"][:16] for c in work.cells].index("class Scheduler:")]
    work.cells[work.index("run_limited")]["source"] = lookup("run_limited").code
    report = report_on(tmp_path, {"ada.ipynb": work}, "--recheck")
    verdicts = [row["verdict"] for row in report.rows]
    assert verdicts == ["failed", "failed", "not started", "passed"]
    assert "Got: a, then a." in report.page.select_one(".mistake").text
    assert "not Python" in report.rows[1]["mistake"]


@pytest.mark.parametrize(
    ("mine", "run"),
    [
        ("def f(queue): return queue", []),
        ("def f(): return Line()", ["from collections", "class Line"]),
        ("print(queue)", ["from collections", "class Line", "queue =", "queue.app"]),
    ],
)
def test_of_the_lessons_own_cells_only_what_is_needed_is_run(mine, run):
    lesson = [
        "import time\nfrom collections import deque\nclass Line(deque): ...",
        "queue = Line()\nqueue.append(1)\ntime.sleep(9)\nprint(Line())",
    ]
    cells = [Cell(n, source, False) for n, source in enumerate(lesson)]
    *ours, theirs = plan([*cells, Cell(2, f"{mine}\ncheck('f', f)", True)])
    lines = [s.text.split("\n")[x.node.lineno - 1] for s in ours for x in s.statements]
    assert [line[: len(start)] for line, start in zip(lines, run, strict=True)] == run
    assert len(theirs.statements) == 1


def test_only_an_answer_whose_cell_runs_to_its_end_passes(tmp_path):
    """Each cell has a right answer, with one more line before it or after it."""
    stops = {
        ("", "return 3"): "failed",
        ("", "break"): "failed",
        ("", "def other():\n    await other()"): "failed",
        ("1 / 0", ""): "failed",
        ("import asyncio\nasyncio.run(asyncio.sleep(0))", ""): "failed",
        ("", "1 / 0"): "not checked",
        # The student's computer may have what these need.
        ("import absent", ""): "not checked",
        ("open('data.txt')", ""): "not checked",
        ("input()", ""): "not checked",
        ("%%timeit", ""): "failed",
        ("import asyncio\nasyncio.get_running_loop()", ""): "passed",
    }
    work, names = {}, ["round_robin", "run_until", "polite_total", "run_limited"]
    for number, (before, after) in enumerate(stops):
        name = names[number % 4]
        cell = f"{before}\n{lookup(name).code}\n{after}"
        work.setdefault(f"{number // 4}.ipynb", {})[name] = cell
    files = {file: unchecked(**answers) for file, answers in work.items()}
    report = report_on(tmp_path, files, "--recheck")
    verdicts = [row["verdict"] for row in report.rows]
    assert dict(zip(stops, verdicts, strict=False)) == stops
    assert "SyntaxError: 'return' outside function" in report.rows[0]["mistake"]
    assert "is right, but its cell does not run to its end" in report.odd("1")


def test_an_answer_is_judged_as_things_stand_at_its_check(tmp_path):
    def helper(name, source):
        return source.replace(f"def {name}(", "def helper(")

    def by_helper(name):
        return f"def {name}(*values): return helper(*values)"

    names = ["round_robin", "run_until"]
    both = unchecked(**{name: by_helper(name) for name in names})
    for name, source in zip(names, [OWN_WORK, UNTIL], strict=True):
        both.add(both.index(name), helper(name, source))
    files = {"each has a helper.ipynb": both}
    right, wrong = (helper("round_robin", each) for each in (OWN_WORK, ONE_BY_ONE))
    for student, (first, second, place) in {
        "spoilt above the check": (right, wrong, 1),
        "mended below the check": (wrong, right, 2),
        "helper never defined": ("", f"1 / 0\n{right}", 1),
        "replaced": (right, "globals()['round_' + 'robin'] = print", 1),
        "right copy below": (wrong, OWN_WORK, 2),
    }.items():
        work = unchecked(round_robin=by_helper("round_robin"))
        index = work.index("round_robin")
        files[f"{student}.ipynb"] = work.add(index + place, second).add(index, first)
    report = report_on(tmp_path, files, "--recheck")
    assert report.column("round_robin") == {
        "each has a helper": "passed",
        "spoilt above the check": "failed",
        "mended below the check": "failed",
        "helper never defined": "not checked",
        "replaced": "not checked",
        "right copy below": "not checked",
    }
    assert report.column("run_until")["each has a helper"] == "passed"


def test_syntax_that_a_newer_python_may_have_is_not_a_failure(tmp_path):
    work = unchecked(round_robin="def round_robin(:")
    work.notebook["metadata"]["language_info"]["version"] = "3.99.0"
    report = report_on(tmp_path, {"ada.ipynb": work}, "--recheck")
    assert report.column("round_robin") == {"ada": "not checked"}


def test_a_cell_means_what_it_does_in_a_kernel(tmp_path):
    huge = "0x" + "f" * 5000
    work = unchecked(
        round_robin="from mine import round_robin",
        run_until=f"def typed(x: Unknown): ...\n{UNTIL}",
        run_limited=f"{lookup('run_limited').code}\n    {huge}\nprint({huge} > 0)",
    )
    work.add(0, "from __future__ import annotations")
    files = {"ada/06_scheduler.ipynb": work, "ada/mine.py": OWN_WORK.encode()}
    report = report_on(tmp_path, files, "--recheck")
    verdicts = [row["verdict"] for row in report.rows]
    assert verdicts == ["passed", "passed", "not started", "passed"]
    assert report.odd("ada") == ""


def test_a_line_of_a_python_file_ends_only_where_python_ends_it(tmp_path):
    program = f"BREAK = '\u2028'\n{OWN_WORK}".replace("\n", "\r\n")
    report = report_on(
        tmp_path, {"ada.py": program.encode()}, "--lesson=6", "--recheck"
    )
    assert report.column("round_robin") == {"ada": "passed"}
