"""What lesson 21 says of leaks, shields, a clean end and a lock that is handed over."""

import asyncio
import inspect
import signal
import subprocess
import sys

import pytest
from lesson_code import run_lesson

from coro import aio
from coro.course.simulation import simulate


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("21")


def all_outcomes(found):
    assert found.complete and not found.deadlocks and not found.failures
    return set(found.outcomes)


def test_the_printer_is_lost_in_the_warm_up_at_step_3_until_the_try_moves(lesson):
    assert lesson.shown("simulate(leaves_after_3_seconds())") == "1 free"
    assert all_outcomes(lesson.leaving_runs) == {"0 free", "1 free"}
    steps = lesson.shown('example("0 free")').trace.steps
    assert [step.way for step in steps[:3]].index("throw") == 2
    assert all_outcomes(lesson.shown("may_leave(tidy_print_photo)")) == {"1 free"}


def test_bo_gets_his_price_only_with_the_shield(lesson, monkeypatch):
    assert all_outcomes(lesson.shown("explore(ada_may_leave)")) == {"Bo pays 3"}
    monkeypatch.setattr(asyncio, "shield", lambda task: task)
    with pytest.raises(AssertionError):
        aio.verify(lesson.ada_may_leave)


def test_only_the_hasty_stop_bills_a_customer_who_left(lesson):
    assert all_outcomes(lesson.shown("explore(billing)")) == {"fine", "a wrong bill"}
    assert all_outcomes(lesson.shown("billing(stop)")) == {"fine"}


@pytest.mark.parametrize(
    ("cell", "last"),
    [
        ("with_ctrl_c(print_photos(", ["2 s  photo 1 is done", "2 s  photo 2 starts"]),
        ("run_shop(seconds=2)", ["4 s  photo 2 is done", "4 s  closed"]),
        ("run_shop(seconds=3600)", ["0 s  photo 1 starts", "8 s  closed"]),
    ],
)
def test_how_the_shop_ends_after_ctrl_c(lesson, cell, last):
    assert lesson.printed(cell).splitlines()[-3:] == [*last, "KeyboardInterrupt"]


@pytest.mark.parametrize("fails_after", [1, 4, 3600])
def test_the_shop_loses_no_error_before_ctrl_c_after_it_or_in_the_clean_up(
    lesson, monkeypatch, fails_after
):
    async def jams(closing, seconds):
        try:
            await asyncio.sleep(seconds)
        finally:
            raise OSError("paper jam")

    monkeypatch.setitem(lesson.namespace, "print_photos", jams)
    with pytest.raises(OSError, match="paper jam"):
        lesson.with_ctrl_c(lesson.run_shop(fails_after))


def test_a_second_ctrl_c_does_not_wait_for_the_photo(lesson, capsys):
    async def impatient():
        asyncio.get_running_loop().call_later(3.5, signal.raise_signal, signal.SIGINT)
        await lesson.run_shop(2)

    lesson.with_ctrl_c(impatient())
    assert capsys.readouterr().out.endswith("photo 2 starts\nKeyboardInterrupt\n")


def test_stop_can_leave_the_fan_running_and_a_group_cannot(lesson):
    def left(job):
        return all_outcomes(aio.explore(lambda: lesson.left_running(job())))

    assert left(lambda: lesson.print_and_bill(lesson.stop, [])) == {"0 left", "1 left"}
    assert left(lesson.print_in_a_group) == {"0 left"}


def test_a_task_that_is_cancelled_before_its_first_step_runs_no_finally(lesson):
    log = []

    async def job():
        try:
            await asyncio.sleep(1)
        finally:
            log.append("cleaned up")

    async def main():
        await lesson.stop(asyncio.create_task(job()))

    simulate(main())
    assert log == []


def test_the_shop_ends_as_cleanly_under_the_real_asyncio_run(lesson):
    parts = (lesson.stop, lesson.print_photos, lesson.run_shop)
    script = "\n".join(
        [
            "import asyncio, signal",
            "def say(text):",
            "    print(text)",
            "    if text == 'photo 2 starts': signal.raise_signal(signal.SIGINT)",
            *map(inspect.getsource, parts),
            "asyncio.run(run_shop(0.01))",
        ]
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    )
    assert done.stdout.splitlines()[-2:] == ["photo 2 is done", "closed"]
    assert done.stderr.splitlines()[-1] == "KeyboardInterrupt"


def test_the_lock_deadlocks_until_a_cancelled_waiter_passes_it_on(lesson):
    assert lesson.lock_runs.deadlocks
    assert all_outcomes(lesson.shown("three_pay(SafeLock)")) == {"all served"}


def test_bo_is_cancelled_before_ada_releases_in_step_4_and_learns_it_in_step_5(lesson):
    trace = lesson.shown("lock_runs.deadlocks[0]").trace
    names = {task.id: task.name for task in trace.tasks}
    assert [names[id] for id in trace.order[3:5]] == ["Ada", "pay"]
    assert trace.steps[4].way == "throw"
    schedule = lesson.lock_runs.deadlocks[0]
    before = schedule[: schedule.index(("cancel", trace.order[4]))]
    assert sum(isinstance(choice, int) for choice in before) == 3


def test_no_cancellation_hides_from_stop_an_error_that_has_already_come(lesson):
    async def fan():
        raise OSError

    async def job(task):
        asyncio.current_task().cancel()  # It arrives at the next pause.
        await lesson.stop(task)

    async def main():
        task = asyncio.create_task(fan())
        await asyncio.wait([task])
        await asyncio.create_task(job(task))

    with pytest.raises((OSError, asyncio.CancelledError)) as caught:
        asyncio.run(main())
    assert caught.type is OSError
