import pytest
from lesson_code import run_lesson

from coro.observe import record


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("01")


def verbs(printed):
    return [line.split()[1] for line in printed.splitlines()]


def test_only_as_tasks_do_both_downloads_ask_before_either_has_its_answer(lesson):
    assert verbs(lesson.printed("def download_now")) == ["asks", "has", "asks", "has"]
    assert verbs(lesson.printed("spawn(download_task")) == [
        "asks",
        "asks",
        "has",
        "has",
    ]


def test_without_fork_the_child_still_has_its_own_list(lesson, capsys):
    script = lesson.SCRIPT.replace('hasattr(os, "fork")', "False")
    (cell,) = (cell for cell in lesson.ran if "write_text(SCRIPT)" in cell.source)
    exec(cell.source, {"SCRIPT": script})
    assert capsys.readouterr().out == cell.printed
    assert cell.printed.split("\n")[1] == "The parent has ['soup']"


def test_threads_that_did_not_interleave_would_fail_the_cell(lesson):
    class OneAfterAnother:
        def __init__(self, target, args):
            self.start, self.join = lambda: target(*args), lambda: None

    (cell,) = (cell for cell in lesson.ran if "target=count" in cell.source)
    (count,) = (cell for cell in lesson.ran if "def count(" in cell.source)
    names = {"Thread": OneAfterAnother}
    exec(count.source.replace("100_000_000", "10"), names)
    source = cell.source.replace("from threading import Thread", "")
    with pytest.raises(AssertionError):
        exec(source, names)


def run_edited(lesson, old, new):
    (cell,) = (cell for cell in lesson.ran if old in cell.source)
    exec(cell.source.replace(old, new), dict(lesson.namespace))


def test_the_fetches_overlap_once_the_scheduler_does_the_waiting(lesson, capsys):
    assert verbs(lesson.printed("def fetch")) == ["asks", "has", "asks", "has"]
    asks = 'yield\n    print(name, "asks the server")\n    '
    run_edited(lesson, f"{asks}time.sleep", f"{asks}yield sleep")
    assert verbs(capsys.readouterr().out) == ["asks", "asks", "has", "has"]


def test_waits_overlap_and_computations_add_up(lesson):
    waiting = record(lesson.three_of(lesson.download))
    computing = record(lesson.three_of(lesson.compute))
    assert waiting.steps[-1].end == pytest.approx(0.14)
    assert computing.steps[-1].end == pytest.approx(0.36)
