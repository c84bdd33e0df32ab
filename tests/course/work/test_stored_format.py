"""Notebooks that JupyterLab really saved. Learners have such files: never remake them.

They end in .json so that nbval does not run them.
"""

import shutil
from pathlib import Path

from coro.course.place.standing import standing
from coro.course.work.records import records
from coro.course.work.saved import read

SAMPLES = Path(__file__).with_name("samples")


def work_in(sample, folder):
    shutil.copy(SAMPLES / sample, folder / "mine.ipynb")
    work = standing(folder).go_on()
    return work, {each.name: (each.verdict, *each.oddities) for each in work.answers}


def test_records_of_version_1(tmp_path):
    work, verdicts = work_in("version_1.json", tmp_path)
    assert work.lesson.name == "02_iterators"
    assert verdicts == {
        "countdown": ("passed",),
        "first_few": ("failed",),
        "vote_shares": ("not started",),
        "from_php": ("not started",),
    }
    mistake = next(each.record for each in work.answers if each.name == "first_few")
    assert (mistake["case"], mistake["miss"]) == ('`FirstFew("ab", 1)`', "raised")
    assert [(r["name"], r["picks"], r["answer"]) for r in work.predictions] == [
        ("second_loop", [0, 1], 1)
    ]
    assert work.latest[0] == 1798701031.854
    (practice,) = records(read(work.path), "practice")
    assert (practice["number"], practice["results"]) == (2, ["right"])


def test_a_lesson_of_0_1_0_whose_last_stub_has_changed_since(tmp_path):
    work, verdicts = work_in("release_0.1.0.json", tmp_path)
    assert "✓ back_off: passed" in work.path.read_text("utf-8")
    assert verdicts == {
        "back_off": ("not checked",),
        "metronome": ("not started",),
        "timers": ("not started",),
    }
