import asyncio
import os
import signal
import socket
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from time import monotonic

import pytest
from asyncio_races import two_locks

from coro import aio
from coro.observe.schedules import paths, progress


def caught(main, **limits):
    with pytest.raises(AssertionError) as failed:
        aio.verify(main, **limits)
    return failed.value


def booking(mended):
    async def main():
        free, sold = 1, 0

        async def book():
            nonlocal free, sold
            await asyncio.sleep(1)
            if free:
                free -= 1
                try:
                    await asyncio.sleep(0)  # pays
                except asyncio.CancelledError:
                    free += mended
                    raise
                sold += 1

        await asyncio.gather(book(), aio.cancel_anywhere(book()))
        assert sold + free == 1

    return main


async def tick(pause):
    while True:
        await asyncio.sleep(pause)


# verify


def test_a_failure_has_its_cause_its_story_and_a_line_that_replays_it():
    main = booking(mended=False)
    error = caught(main)
    assert type(error.__cause__) is AssertionError
    pays = main.__code__.co_firstlineno + 9
    assert f"(task 4) at its pause. (`book`, test_verify.py:{pays})" in str(error)
    line = str(error).splitlines()[-1]
    trace = eval(line, {"Stepper": lambda trace: trace, "aio": aio, "main": main})
    assert trace == aio.replay(main, error.schedule) and trace.outcome == "failed"


def test_a_pass_says_how_far_it_went():
    async def nothing_waits():
        return {"an outcome": "that cannot be counted"}

    whole = aio.verify(booking(mended=True))
    assert whole.complete and repr(whole).startswith(f"All {whole.schedules} schedules")
    part = aio.verify(booking(mended=True), max_schedules=6)
    assert (part.complete, part.sampled) == (False, 3)
    assert "the plainest 3 and a sample of 3" in repr(part)
    assert "Nothing could vary" in repr(aio.verify(nothing_waits))
    assert "time ran out" in repr(aio.verify(booking(mended=True), max_seconds=1e-9))


def test_it_works_inside_an_async_test():
    async def test():
        return caught(booking(mended=False)).schedule

    assert asyncio.run(test()) == caught(booking(mended=False)).schedule


def test_a_deadlock_says_who_waits_for_what_and_where():
    error = caught(two_locks)
    assert error.__cause__ is None and aio.replay(two_locks, error.schedule).deadlock
    held = [line for line in str(error).splitlines() if "held by" in line]
    assert len(held) == 2 and all("asyncio_races.py:" in line for line in held)


def test_a_deadlock_on_a_semaphore_names_the_task_that_kept_its_place():
    async def main():
        pool = asyncio.Semaphore(1)

        async def use():
            await pool.acquire()
            await asyncio.sleep(1)
            pool.release()

        await aio.cancel_anywhere(use())
        await use()

    told = str(caught(main))
    assert "`main` (task 1) waits for semaphore `pool`" in told
    assert "`use` (task 2) acquired it, and ended without releasing it" in told


@pytest.mark.parametrize("limit", ["max_schedules", "max_steps", "max_seconds"])
def test_a_limit_of_zero_is_refused(limit):
    with pytest.raises(ValueError, match=limit):
        aio.verify(two_locks, **{limit: 0})


def test_the_sample_reaches_a_rare_order_and_the_schedule_is_made_plain():
    async def main():
        ended = []

        async def worker(number):
            for _ in range(4):
                await asyncio.sleep(1)
            ended.append(number)

        ticker = asyncio.create_task(tick(1))
        await asyncio.gather(*map(worker, range(5)))
        ticker.cancel()
        assert (ended[0], ended[-1]) != (4, 0)

    schedule = caught(main, max_schedules=200).schedule
    assert aio.replay(main, schedule).failures and ("wake", 2) not in schedule
    assert schedule == caught(main, max_schedules=200).schedule


def test_a_failure_that_needs_another_order_in_the_programs_own_set_replays():
    async def main():
        tasks = [asyncio.create_task(asyncio.sleep(0)) for _ in range(2)]
        await asyncio.gather(*tasks)
        assert list(set(tasks)) == tasks

    schedule = caught(main).schedule
    assert aio.replay(main, schedule).failures
    assert aio.replay(main, schedule[1:]).outcome == "finished"


# Tickers


@pytest.mark.parametrize("pause", [0, 0.001])
def test_a_ticker_hides_no_hang_and_no_failure_and_makes_none(pause):
    def beside_a_ticker(work):
        async def main():
            ticker, done = asyncio.create_task(tick(pause)), asyncio.Event()
            worker = asyncio.create_task(work(done))
            await done.wait()
            return ticker.cancel(), worker.done()

        return main

    async def forgets(done):
        await asyncio.sleep(0)

    async def fails(done):
        raise KeyError("lost")

    async def takes_an_hour(done):
        await asyncio.sleep(3600)
        done.set()

    hang = caught(beside_a_ticker(forgets), max_steps=100)
    assert "`main` (task 1) waits for event `done`" in str(hang)
    assert "`tick` (task 2) go on" in str(hang) and len(hang.schedule) < 20
    assert type(caught(beside_a_ticker(fails), max_steps=100).__cause__) is KeyError
    assert aio.verify(beside_a_ticker(takes_an_hour), 20, 100).unfinished == 0
    assert "1 did not end" in repr(aio.explore(beside_a_ticker(forgets), 3, 50))


# cancel_anywhere


@pytest.mark.parametrize("pause", [0, 1])
def test_each_pause_is_cancelled_and_so_is_none(pause):
    async def main():
        passed = []

        async def work():
            for number in range(3):
                passed.append(number)
                await asyncio.sleep(pause)
            passed.append("end")

        return await aio.cancel_anywhere(work()), passed[-1]

    found = aio.explore(main)
    assert set(found.outcomes) == {(True, 0), (True, 1), (True, 2), (False, "end")}
    assert (
        found.complete and asyncio.run(aio.cancel_anywhere(asyncio.sleep(0))) is False
    )


def test_a_task_that_only_a_cancellation_could_end_is_in_a_deadlock():
    found = aio.explore(lambda: aio.cancel_anywhere(asyncio.Event().wait()))
    assert (len(found.deadlocks), found.outcomes) == (1, {True: 1})


def test_other_errors_and_the_callers_own_cancellation_pass_through():
    async def fails():
        try:
            await asyncio.sleep(1)
        except asyncio.CancelledError:
            raise KeyError("in clean-up") from None

    async def main():
        task = asyncio.create_task(aio.cancel_anywhere(asyncio.sleep(1)))
        await asyncio.sleep(1)
        asked = task.cancel()
        await asyncio.wait([task])
        assert task.cancelled() == asked

    assert type(caught(lambda: aio.cancel_anywhere(fails())).__cause__) is KeyError
    assert aio.verify(main).complete
    with pytest.raises(TypeError, match="needs a coroutine"):
        asyncio.run(aio.cancel_anywhere(fails))


@pytest.mark.parametrize("skips_the_cancelled", [False, True])
def test_a_lock_that_is_handed_to_a_waiter_who_was_just_cancelled(skips_the_cancelled):
    async def main():
        queue = deque()

        async def use():
            queue.append(turn := asyncio.get_running_loop().create_future())
            try:
                if len(queue) > 1:
                    await turn
            except asyncio.CancelledError:
                queue.remove(turn)
                raise
            try:
                await asyncio.sleep(1)
            finally:
                queue.remove(turn)
                left = [t for t in queue if not (skips_the_cancelled and t.done())]
                for following in left[:1]:
                    following.set_result(None)

        async def later():
            await asyncio.sleep(1)
            await use()

        await asyncio.gather(use(), aio.cancel_anywhere(use()), later())

    expected = type(None) if skips_the_cancelled else asyncio.InvalidStateError
    found = aio.explore(main)
    assert found.deadlocks and bool(found.failures) != skips_the_cancelled
    assert all(expected.__name__ in group.message for group in found.errors)


# Threads


def test_threads_answer_in_any_order_and_the_result_says_what_was_not_searched():
    def work(number):
        time.sleep(3600)
        with pytest.raises(RuntimeError):
            asyncio.get_running_loop()
        return 1 // number

    async def main():
        log = []

        async def ask(number):
            try:
                log.append(await asyncio.to_thread(work, number))
            except ZeroDivisionError:
                log.append("error")

        await asyncio.gather(ask(0), ask(1))
        return log

    found = aio.verify(main)
    assert set(found.outcomes) == {("error", 1), (1, "error")}
    assert not found.complete and "Races inside threads" in repr(found)
    assert aio.replay(main, found.example((1, "error"))).outcome == "finished"


@pytest.mark.parametrize(("threads", "orders"), [(1, {"ab"}), (2, {"ab", "ba"})])
def test_a_pool_of_one_thread_keeps_its_order(threads, orders):
    async def main():
        log, loop, pool = [], asyncio.get_running_loop(), ThreadPoolExecutor(threads)
        jobs = [loop.run_in_executor(pool, str, letter) for letter in "ab"]
        for job in jobs:
            job.add_done_callback(lambda job: log.append(job.result()))
        await asyncio.gather(*jobs)
        return "".join(log)

    assert set(aio.explore(main).outcomes) == orders


@pytest.mark.parametrize(
    ("work", "what"),
    [(socket.socket, "a socket"), (threading.Event().wait, "a thread that waits")],
)
def test_a_function_that_cannot_run_whole_is_refused(work, what):
    async def main():
        await asyncio.to_thread(work)

    with pytest.raises(RuntimeError, match=f"`main` uses {what}.* in line"):
        aio.verify(main)


# Clocks


class Cache:
    clock = time.time

    def __init__(self, timer=time.monotonic, *, named=time.perf_counter):
        self.timer, self.named = timer, named


@pytest.mark.parametrize(
    "read",
    [
        *(lambda: time.time(), lambda: time.monotonic_ns() / 1e9, lambda: monotonic()),
        *(lambda: Cache().timer(), lambda: Cache().named(), lambda: Cache().clock()),
    ],
)
def test_the_clocks_move_with_the_waits_in_a_search_and_in_its_replay(read):
    async def main():
        start = read()
        await asyncio.sleep(0.1)
        assert read() - start >= 0.1
        await asyncio.sleep(60)
        return round(read() - start)

    found = aio.verify(main)
    assert (found.outcomes, list(found.gaps)) == ({60: 1}, ["clock"])
    assert aio.replay(main, found.example(60)).steps[-1].value == "60"
    assert monotonic is time.monotonic is Cache().timer and Cache.clock is time.time


def test_a_sleep_that_was_put_in_late_takes_no_real_time_either(monkeypatch):
    async def main():
        await asyncio.to_thread(time.sleep, 60)
        return round(asyncio.get_running_loop().time())

    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("It really slept."))
    assert aio.verify(main).outcomes == {60: 1}


@pytest.mark.parametrize("looks_again", [False, True])
def test_a_rate_limiter_must_look_again_after_its_sleep(looks_again):
    async def main():
        calls = [0]

        async def call():
            while (early := calls[-1] + 1 - time.monotonic()) > 0:
                await asyncio.sleep(early)
                if not looks_again:
                    break
            calls.append(time.monotonic())

        await asyncio.gather(call(), call(), call())
        return calls[-1] - calls[-2] >= 1

    assert set(aio.explore(main).outcomes) == {looks_again}


def test_a_failure_on_a_clock_that_does_not_move_is_told_with_that_doubt():
    async def main():
        start = datetime.now()
        await asyncio.sleep(3600)
        assert (datetime.now() - start).seconds >= 3600

    assert "may be one that no real run has" in str(caught(main))


# An Exploration


async def fails_in_two_ways():
    log = []

    async def worker(number):
        log.append(await asyncio.sleep(1, number))

    await asyncio.gather(*map(worker, range(3)))
    if log[0] == 1:
        raise KeyError(log[1])
    return 1 / log[0]


def test_failures_are_grouped_by_error_and_line():
    found = aio.explore(fails_in_two_ways)
    line = fails_in_two_ways.__code__.co_firstlineno + 8
    assert [(e.message, e.place.line, e.count) for e in found.errors] == [
        ("ZeroDivisionError: division by zero", line + 1, 2),
        ("KeyError: 0", line, 2),
    ]
    for group in found.errors:
        assert f"2 schedules raised {group.message}" in repr(found)
        assert str(group.schedule) in repr(found)
        (failure,) = aio.replay(fails_in_two_ways, group.schedule).failures
        assert failure.error == group.message


def test_a_long_search_shows_progress_and_wipes_it(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET", -1)
    aio.explore(fails_in_two_ways)
    _, shown, wiped, rest = capsys.readouterr().err.split("\r")
    assert shown == "Schedules so far: 1. Failures: 1. Deadlocks: 0."
    assert (wiped, rest) == (" " * len(shown), "")


def test_ctrl_c_keeps_what_was_found_and_passes_no_test():
    runs = []

    async def main():
        runs.append(None)
        if len(runs) % 6 == 0:
            os.kill(os.getpid(), signal.SIGINT)
        await asyncio.gather(*(asyncio.sleep(1) for _ in range(4)))

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        found = aio.explore(main)
        assert (found.schedules, found.interrupted, found.complete) == (3, True, False)
        with pytest.raises(KeyboardInterrupt, match="after 3 schedules"):
            aio.verify(main)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, usual)


def test_a_search_with_no_room_to_wait_still_tries_each_schedule_once(monkeypatch):
    usual = aio.explore(booking(mended=False))
    monkeypatch.setattr(paths, "MOST_WAITING", 1)
    cramped = aio.explore(booking(mended=False))
    assert (cramped.schedules, cramped.complete) == (usual.schedules, True)
    assert sorted(map(str, cramped.failures)) == sorted(map(str, usual.failures))


def test_an_exit_is_put_down_to_the_task_that_made_it():
    async def child():
        raise SystemExit(2)

    async def main():
        await asyncio.gather(child())

    error = caught(main)
    assert "`child` (task 2) raises SystemExit: 2" in str(error)
    problem = aio.replay(main, error.schedule).problem
    assert problem.startswith("`child` (task 2) raised SystemExit: 2")


@pytest.mark.parametrize(
    "result", [lambda: {asyncio.current_task()}, lambda: float("nan"), object]
)
def test_a_result_that_equals_no_other_is_no_failure_to_repeat(result):
    async def main():
        return result()

    assert aio.verify(main).schedules == 1


def test_it_says_so_if_the_time_runs_out_among_other_orders_of_a_set():
    async def main():
        first, second = (asyncio.create_task(asyncio.sleep(1)) for _ in range(2))
        if next(iter({first, second})) is second:
            await asyncio.gather(first, second)
        first.cancel()
        second.cancel()

    found = aio.verify(main, max_seconds=1e-9)
    assert not found.cut_short and "time ran out" in repr(found)
