"""What lesson 19 says of its five bugs, their cures, and the reader's own script."""

import asyncio
import subprocess
import sys

import pytest
from lesson_code import read_lesson, run_lesson

from coro import aio
from coro.course import check
from coro.course.catalog import lookup_quiz


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("19")


def names(trace):
    known = {task.id: task.name for task in trace.tasks}
    return [known[id] for id in trace.order]


def all_outcomes(found):
    assert found.complete and not found.deadlocks and not found.failures
    return set(found.outcomes)


def play(stepper, schedule):
    for choice in schedule:
        stepper._play.choose(choice)
    return stepper.reached


def test_the_stale_reply_passes_its_test_and_is_one_of_two_schedules(lesson):
    assert lesson.printed("await two_clicks()") == "page /sport\n" * 3
    found = lesson.shown("aio.explore(two_clicks)")
    assert found.outcomes == {"page /sport": 1, "page /news": 1}
    assert play(lesson.shown("goal=shows_the_news"), found.example("page /news"))


def test_the_right_tab_starts_its_download_in_step_4_while_the_left_waits(lesson):
    assert all_outcomes(lesson.tab_runs) == {1, 2}
    trace = lesson.shown("tab_runs.example(2)").trace
    assert names(trace)[:4] == ["two_tabs", "left tab", "two_tabs", "right tab"]
    assert [step.stop for step in trace.steps[:4]] == ["await"] * 4


def test_the_timeout_comes_in_step_3_and_join_waits_for_that_item(lesson):
    trace = lesson.shown("save_runs.deadlocks[0]").trace
    assert (names(trace)[2], trace.steps[2].cause.kind) == ("worker", "timeout")
    assert "never came for 1 item" in trace.problem


def test_the_cancellation_goes_in_at_step_4_and_no_schedule_stops(lesson):
    step = lesson.shown("aio.record(press_stop())").trace.steps[3]
    assert (step.way, step.sent) == ("throw", "CancelledError()")
    assert (step.printed, step.stop) == ("trying again\n", "await")
    found = lesson.shown("aio.explore(press_stop)")
    assert all_outcomes(found) == {"ignored", "already done"}


def test_the_locks_deadlock_only_if_the_backup_starts_during_the_download(lesson):
    deadlocks = lesson.lock_runs.deadlocks
    assert deadlocks and lesson.lock_runs.outcomes
    for schedule in deadlocks:
        trace = aio.replay(lesson.save_and_backup, schedule)
        assert [id for id in trace.order if id != 1][:2] == [2, 3]
    assert play(lesson.shown('goal="deadlock"'), deadlocks[0])


@pytest.mark.parametrize(
    ("cell", "outcomes"),
    [
        ("two_clicks(careful_visit)", {"page /sport"}),
        ("two_tabs(TaskCache)", {1}),
        ("aio.explore(close_one_tab)", {"page /logo"}),
        ("save_all(tidy_worker)", {"0 saved", "1 saved", "2 saved"}),
        ("press_stop(stoppable_download)", {"stopped", "already done"}),
        ("save_and_backup(orderly_backup)", {"both done"}),
        ("aio.explore(ordered_file)", {"ABC"}),
    ],
)
def test_no_schedule_breaks_a_cure(lesson, cell, outcomes):
    assert all_outcomes(lesson.shown(cell)) == outcomes


def test_without_its_shield_the_cache_cancels_the_other_tab(lesson):
    (cell,) = (c for c in read_lesson("19").cells if "class TaskCache" in c.source)
    code = cell.source.replace("asyncio.shield", "").partition("aio.explore")[0]
    names = {"asyncio": asyncio, "Cache": lesson.Cache, "download": lesson.download}
    exec(code, names)
    assert aio.explore(lambda: lesson.close_one_tab(names["TaskCache"])).failures


def test_the_script_looks_right_under_coro_trace_but_has_six_outcomes(lesson, tmp_path):
    (cell,) = (c for c in read_lesson("19").cells if c.source.startswith("%%stepper"))
    (tmp_path / "script.py").write_text(cell.source.partition("\n")[2], "utf-8")
    cli = "from coro.commands.cli import main; raise SystemExit(main())"
    command = [sys.executable, "-c", cli, "trace", "script.py"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "ABC\n"
    assert (tmp_path / "run.html").exists()
    assert len(all_outcomes(lesson.file_runs)) == 6


def test_explore_refuses_a_socket():
    async def main():
        await asyncio.start_server(print, "127.0.0.1", 0)

    with pytest.raises(RuntimeError, match="uses a socket"):
        aio.explore(main)


def test_the_exercises_break_two_of_the_cures(lesson):
    async def get_once(cache, url, download):
        if url not in cache:
            cache[url] = asyncio.create_task(download(url))
        return await cache[url]

    assert check("get_once", get_once).reached == 1
    assert check("newest_reply", lesson.newest_reply).case == "`/sport` twice"


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("three_ask_for_the_logo", "2"),
        ("empty_is_not_done", "items: 0\nstill waiting"),
        ("timeout_meets_except", "trying again\nthe page"),
    ],
)
def test_each_prediction_comes_out_as_the_text_goes_on_to_assume(name, output):
    assert lookup_quiz(name).output == output
