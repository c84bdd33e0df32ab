"""docs/homework.md, word for word, with a class of 30 on Blackboard and Brightspace.

What each student does is written beside the marks that it earns, so the totals that
are expected owe nothing to the report's code.
"""

import csv
import json
import re
import shlex
import subprocess
import sys

from answers.lesson23 import RIGHT
from classroom import Report, hand_in, zipped
from learner import Learner, code
from lesson_code import ROOT

from coro.course.lessons.lesson23.worked import CODE, SERVER

GUIDE = (ROOT / "docs" / "homework.md").read_text("utf-8")
WEEK2, *CELLS = re.findall(r"(?s)```python\n(.*?)```", GUIDE)
COMMANDS = [*map(shlex.split, re.findall(r"(?s)```sh\ncoro (.*?)```", GUIDE))]
GOOD = "def evens(limit):\n    yield from range(0, limit, 2)"
BAD = GOOD.replace("limit, 2", "limit + 1, 2")


def coro(words):
    program = "from coro.commands.cli import *; sys.exit(main())"
    subprocess.run([sys.executable, "-c", program, *words], check=True)


def test_the_guide_leads_to_a_total_for_each_student(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copy, handout, report, recheck = COMMANDS

    def week2(answer, folder="handout", then=None):
        cells = [*map(code, [CELLS[0], answer, *CELLS[2:]])]
        with monkeypatch.context() as patch:
            patch.syspath_prepend(tmp_path / folder)
            Learner("06").run(*cells)
            del sys.modules["week2"]
        cells[1]["source"] = then or answer
        return json.dumps({"cells": cells}).encode()

    def project(text):
        student = Learner("23")
        hand_in(tmp_path, {"contest.py": text.encode()})
        student.run(*(c for c in student.cells if c["source"].startswith("check(")))
        lesson = json.dumps(student.notebook).encode()
        return {"23_project.ipynb": lesson, "contest.py": text.encode()}

    coro(copy)
    hand_in(tmp_path, {"desk/week2.py": WEEK2.encode()})
    hand_in(tmp_path, {"desk/week2.ipynb": week2(GOOD, "desk")})
    coro(handout)
    given = {path.name: path.read_bytes() for path in (tmp_path / "handout").iterdir()}
    assert not re.search(rb"range\(0|passed", b"".join(given.values()))
    hand_in(tmp_path, {"cut/week2.py": given["week2.py"].replace(b"'evens(0)', ", b"")})
    good, bad = ({"week2.ipynb": week2(answer)} for answer in (GOOD, BAD))
    whole = project(CODE)
    course = {f"my-course/{n}": c for n, c in (given | good | whole).items()}
    own_way = RIGHT["cancelling"].replace("\n", "\r\n").encode("utf-8-sig")
    # Each has the attempts, then the totals with the saved verdicts and with a recheck.
    stories = [
        ([good], 1, 1),
        ([bad], 0, 0),
        ([bad, good], 1, 1),
        ([good, bad], 0, 0),
        ([given], 0, 0),
        ([{"week2 (1).ipynb.json": good["week2.ipynb"], "essay.pdf": b"%"}], 1, 1),
        ([{"week2.ipynb": week2(BAD, then=GOOD)}], 0, 1),
        ([{"week2.ipynb": week2(GOOD, then=BAD)}], 0, 0),
        ([{"week2.ipynb": week2(GOOD, "cut")}], 0, 1),
        ([{"evens.py": GOOD.encode()}], 0, 1),
        ([{"week2.ipynb": good["week2.ipynb"][:200]}], 0, 0),
        ([good | {"week2-Copy1.ipynb": bad["week2.ipynb"]}], 0, 0),
    ] * 2 + [
        ([{"all.zip": zipped(course | {"__MACOSX/._a.py": b"\0"})}], 7, 7),
        ([bad, whole], 6, 6),
        # A server with no tests passes all but the stage that asks for tests.
        ([good | whole | {"contest.py": SERVER.encode()}], 1, 6),
        ([{"contest.py": b"async def serve(port, judge:"}], 0, 0),
        ([whole, {"contest.py": b"async def serve(port, judge): pass"}], 0, 0),
        ([{"contest-final.py": own_way}], 0, 6),
        ([], "", ""),
        ([], "", ""),
    ]
    files, listed = {"index.html": b"<p>"}, ["Name;ID;Username"]
    for n, (attempts, *_) in enumerate(stories):
        first, last = ["Zoë", "Bo", "Li", "Max"][n % 4], "ABCDEFGH"[n // 4] + "ek"
        listed.append(f"{last}, {first};{n + 100:05};s_{n}")
        for day, attempt in enumerate(attempts, 9):
            blackboard = f"Week 2_s_{n}_尝试_2026-10-{day:02}-09-30-00"
            brightspace = f"{n}-500 - {first} {last} - Oct {day}, 2026 915 AM/"
            start = f"{blackboard}_" if (n + n // 12) % 2 else brightspace
            files |= {start + name: content for name, content in attempt.items()}
            files |= {f"{blackboard}.txt": b"Name:"} if start != brightspace else {}
    assert sum(bool(attempts) for attempts, *_ in stories) == 30
    hand_in(tmp_path / "homework", files)
    hand_in(tmp_path, {"class.csv": "\r\n".join(listed).encode("cp1252")})

    for words, place in [(report, 1), (recheck, 2)]:
        coro(words)
        found = Report(tmp_path / "report")
        assert {
            line["ID"]: (line["total"], line["out_of"])
            for line in csv.DictReader(found.grades)
        } == {f"{n + 100:05}": (str(s[place]), "7") for n, s in enumerate(stories)}
        assert "limit + 1" in found.page.select_one("#week2-evens .mistake pre").text
        assert not re.search("Zoë|Aek", found.room)
