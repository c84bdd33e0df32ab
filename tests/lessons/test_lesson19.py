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


def test_the_locks_deadlock_only_if_the_backup_starts_during_the_download(lesson):
    found = aio.explore(lesson.save_and_backup)
    deadlocks = found.deadlocks
    assert deadlocks and found.outcomes
    for schedule in deadlocks:
        trace = aio.replay(lesson.save_and_backup, schedule)
        assert [id for id in trace.order if id != 1][:2] == [2, 3]
    assert play(lesson.shown('goal="deadlock"'), deadlocks[0])


@pytest.mark.parametrize(
    ("cell", "outcomes"),
    [
        ("two_clicks(careful_visit)", {"page /sport"}),
        ("two_tabs(TaskCache)", {1}),
        ("save_all(tidy_worker)", {"0 saved", "1 saved", "2 saved"}),
        ("save_and_backup(orderly_backup)", {"both done"}),
    ],
)
def test_no_schedule_breaks_a_cure(lesson, cell, outcomes):
    assert all_outcomes(lesson.shown(cell)) == outcomes


def test_the_script_looks_right_under_coro_trace_but_has_six_outcomes(lesson, tmp_path):
    (cell,) = (c for c in read_lesson("19").cells if c.source.startswith("%%stepper"))
    (tmp_path / "script.py").write_text(cell.source.partition("\n")[2], "utf-8")
    cli = "from coro.commands.cli import main; raise SystemExit(main())"
    command = [sys.executable, "-c", cli, "trace", "script.py"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "ABC\n"
    assert (tmp_path / "run.html").exists()

    async def prepared():
        async def add_part(text):
            await asyncio.sleep(0.1)
            parts.append(text)

        parts = []
        await asyncio.gather(*map(add_part, "ABC"))
        return "".join(parts)

    assert len(all_outcomes(aio.explore(prepared))) == 6


def test_the_exercises_break_two_of_the_cures(lesson):
    async def get_once(cache, url, download):
        if url not in cache:
            cache[url] = asyncio.create_task(download(url))
        return await asyncio.shield(cache[url])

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


@pytest.mark.parametrize(
    ("errors", "outcome"), [(BaseException, "ignored"), (OSError, "stopped")]
)
def test_stop_works_only_if_the_cancellation_is_not_caught(lesson, errors, outcome):
    found = aio.explore(lambda: lesson.press_stop(errors))
    assert all_outcomes(found) == {outcome, "already done"}


def test_a_page_can_arrive_in_time_too_late_or_just_as_the_timeout_comes(lesson):
    async def one_page():
        try:
            async with asyncio.timeout(5):
                return await lesson.download("/news")
        except TimeoutError:
            return "skipped"

    wake, timeout = ("wake", 1), ("timeout", 1)
    assert aio.explore(one_page).outcomes == {"page /news": 1, "skipped": 2}
    for waits in ([wake], [timeout], [wake, timeout]):
        assert len(aio.replay(one_page, [1, *waits, 1]).steps) == 2
    assert lesson.save_runs.schedules == 3 * 3


@pytest.mark.parametrize("shielded", [True, False])
def test_only_the_shield_keeps_the_download_when_one_tab_is_closed(
    lesson, monkeypatch, shielded
):
    if not shielded:
        monkeypatch.setattr(asyncio, "shield", lambda task: task)

    async def close_one_tab():
        cache = lesson.TaskCache()
        left, right = (asyncio.create_task(cache.get("/logo")) for _ in range(2))
        await asyncio.sleep(0)
        left.cancel()
        await asyncio.wait([left, right])
        return right.cancelled()

    assert asyncio.run(close_one_tab()) is not shielded


def test_save_all_raises_the_error_of_the_last_download(lesson, monkeypatch):
    async def download(url):
        await asyncio.sleep(0)
        if url == "/sport":
            raise ConnectionError(url)

    monkeypatch.setitem(lesson.namespace, "download", download)
    with pytest.raises(ExceptionGroup) as caught:
        asyncio.run(lesson.save_all(lesson.tidy_worker))
    assert caught.group_contains(ConnectionError)


def test_retry_gives_the_last_error_as_the_cause(lesson, monkeypatch):
    errors = [ConnectionError(n) for n in range(3)]
    coming = iter(errors)

    async def download(url):
        raise next(coming)

    monkeypatch.setitem(lesson.namespace, "download", download)
    with pytest.raises(OSError, match="could not download") as caught:
        asyncio.run(lesson.retry("/film", OSError))
    assert caught.value.__cause__ is errors[-1]
