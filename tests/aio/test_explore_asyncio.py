import asyncio
import gc
import math
import re
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import permutations
from time import monotonic

import pytest
from asyncio_races import cache, hurried, search_box, two_locks

from coro import TickClock, aio, observe
from coro.observe.facts import Cause
from coro.views import ManualStepper
from coro.views.prose import plain
from coro.views.sentences import sentences


def outcomes(main):
    found = aio.explore(main)
    assert (found.complete, found.failures, found.deadlocks) == (True, [], [])
    return set(found.outcomes)


def in_a_kernel(function):
    async def cell():
        me, hooks = asyncio.current_task(), sys.get_asyncgen_hooks()
        try:
            return function()
        finally:
            assert asyncio.current_task() is me
            assert sys.get_asyncgen_hooks() == hooks
            await asyncio.sleep(0)
            assert asyncio.all_tasks() == {me}

    return asyncio.run(cell())


anywhere = pytest.mark.parametrize("call", [lambda f: f(), in_a_kernel])


async def fail():
    raise ValueError("lost")


# Races


@pytest.mark.parametrize("delays", [(0.1, 0.2), (9, 1), (1, 1), (0.001, 3600)])
def test_a_stale_reply_and_a_second_download_are_found_whatever_the_delays(delays):
    assert outcomes(search_box(*delays)) == {"old", "new"}
    assert outcomes(cache(*delays)) == {1, 2}
    assert outcomes(search_box(*delays, mended=True)) == {"new"}
    assert outcomes(cache(*delays, mended=True)) == {1}


@anywhere
def test_a_race_goes_from_the_search_to_its_trace(call):
    found = call(lambda: aio.explore(search_box()))
    assert repr(found) == "<2 schedules: 1 gave 'new', 1 gave 'old'>"
    schedule = found.example("old")
    assert schedule == [1, 2, 3, ("wake", 3), 3, ("wake", 2), 2, 1]
    trace = call(lambda: aio.replay(search_box(), schedule))
    assert (trace.order, trace.steps[-1].value) == ([1, 2, 3, 3, 2, 1], "'old'")


def test_the_first_schedule_is_the_one_that_the_delays_give():
    assert list(aio.explore(search_box(1, 2), max_schedules=1).outcomes) == ["new"]
    assert list(aio.explore(search_box(2, 1), max_schedules=1).outcomes) == ["old"]


@pytest.mark.parametrize("grouped", [False, True])
def test_workers_have_one_schedule_for_each_order_of_their_steps(grouped):
    async def main():
        log = []

        async def worker(name):
            for _ in range(2):
                await asyncio.sleep(1)
                log.append(name)

        if grouped:
            async with asyncio.TaskGroup() as group:
                for name in "abc":
                    group.create_task(worker(name))
        else:
            await asyncio.gather(*map(worker, "abc"))
        return log

    found = aio.explore(main)
    assert (found.schedules, len(found.outcomes), found.complete) == (90, 90, True)


def test_a_sleep_can_end_while_a_task_is_ready_but_it_cannot_jump_the_queue():
    async def main():
        log = []

        async def sleeper():
            await asyncio.sleep(1)
            log.append("s")

        task = asyncio.create_task(sleeper())
        for number in "1234":
            await asyncio.sleep(0)
            log.append(number)
        await task
        return "".join(log)

    assert outcomes(main) == {"123s4", "1234s"}


def test_queues_semaphores_and_timeouts_pass():
    async def main():
        queue, places, done = asyncio.Queue(1), asyncio.Semaphore(1), []

        async def worker():
            while True:
                item = await queue.get()
                async with places:
                    await asyncio.sleep(1)
                done.append(item)
                queue.task_done()

        async with asyncio.TaskGroup() as group:
            workers = [group.create_task(worker()) for _ in range(2)]
            for item in range(3):
                await queue.put(item)
            await queue.join()
            for each in workers:
                each.cancel()
        return done

    async def with_wait_for():
        try:
            return await asyncio.wait_for(asyncio.sleep(9, "in time"), 1)
        except TimeoutError:
            return "late"

    assert outcomes(main) == {(0, 1, 2)}
    assert outcomes(hurried) == outcomes(with_wait_for) == {"in time", "late"}


def test_a_wait_of_no_length_is_no_choice():
    async def main():
        log, loop = [], asyncio.get_running_loop()
        for number in range(150):
            loop.call_later(0, log.append, number)
        try:
            async with asyncio.timeout(0):
                await asyncio.sleep(math.inf)
        except TimeoutError:
            return log

    assert aio.explore(main).outcomes == {tuple(range(150)): 1}


def test_a_group_cancels_its_tasks_in_any_order():
    async def main():
        log = []

        async def worker():
            try:
                await asyncio.Event().wait()
            finally:
                log.append(asyncio.current_task().get_name())

        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(3):
                    group.create_task(worker())
                group.create_task(fail())
        except* ValueError:
            pass
        return log

    assert outcomes(main) == set(permutations(["Task-2", "Task-3", "Task-4"]))


@pytest.mark.skipif(sys.version_info < (3, 12), reason="eager tasks are newer")
def test_eager_tasks_race_too():
    async def main():
        asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)
        return await search_box()()

    assert outcomes(main) == {"old", "new"}
    trace = aio.replay(main, aio.explore(main).example("old"))
    assert (trace.order, trace.steps[-1].value) == ([1, 3, 2, 1], "'old'")


# Endings


def test_a_deadlock_is_found_and_replays_to_its_circle():
    found = aio.explore(two_locks)
    assert (set(found.outcomes), found.complete) == ({"fed"}, True)
    assert "the circle is" in aio.replay(two_locks, found.deadlocks[0]).problem


async def forgets():
    asyncio.create_task(fail())
    await asyncio.sleep(1)


async def fails_in_clean_up():
    async def worker():
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(1)
            await fail()

    asyncio.create_task(worker())
    await asyncio.sleep(0)


async def fails_in_a_callback():
    asyncio.get_running_loop().call_soon(int, "lost")
    await asyncio.sleep(0)


async def fails_in_a_future():
    asyncio.Future().set_exception(KeyError("lost"))


async def exits():
    asyncio.get_running_loop().call_soon(sys.exit, "lost")
    await asyncio.Event().wait()


@pytest.mark.parametrize(
    "main",
    [fail, forgets, fails_in_clean_up, fails_in_a_callback, fails_in_a_future, exits],
)
def test_an_error_that_reached_nobody_is_a_failure(main, caplog):
    found = aio.explore(main)
    assert len(found.failures) == found.schedules
    (failure,) = aio.replay(main, found.failures[0]).failures
    assert "lost" in failure.error
    gc.collect()
    assert caplog.text == ""


def test_an_error_that_is_heard_later_is_no_failure_even_half_way():
    async def main():
        task = asyncio.create_task(fail())
        await asyncio.sleep(1)
        return repr(task.exception()) if task.done() else "early"

    assert outcomes(main) == {"ValueError('lost')"}
    assert aio.replay(main, [1, 2]).outcome == "stopped"
    assert aio.explore(main, max_steps=2).failures == []


def test_what_is_left_is_cancelled_and_cleans_up():
    async def main():
        log = []

        async def numbers():
            try:
                yield 1
            finally:
                log.append("closed")

        async def worker():
            try:
                await asyncio.Event().wait()
            finally:
                await asyncio.sleep(1)
                log.append("cleaned up")

        asyncio.create_task(worker())
        log.append(await anext(kept := numbers()))
        asyncio.get_running_loop().kept = kept
        return log

    assert outcomes(main) == {(1, "cleaned up", "closed")}
    trace = aio.replay(main, aio.explore(main).example((1, "cleaned up", "closed")))
    assert Cause("shutdown") in [step.cause for step in trace.steps]


# Completeness


async def reads_the_loop():
    return asyncio.get_running_loop().time() > 5


async def reads_the_module():
    return time.perf_counter() < 0


async def reads_an_imported_clock():
    return monotonic() < 0


async def moves_a_deadline():
    async with asyncio.timeout(1) as deadline:
        deadline.reschedule(deadline.when() + 1)


async def names_a_time():
    async with asyncio.timeout(5), asyncio.timeout_at(3):
        await asyncio.sleep(0)


async def enters_late():
    deadline = asyncio.timeout(5)
    await asyncio.sleep(1)
    async with deadline:
        await asyncio.sleep(0)


@pytest.mark.parametrize(
    "main",
    [
        *(reads_the_loop, reads_the_module, reads_an_imported_clock),
        *(moves_a_deadline, enters_late, names_a_time),
    ],
)
def test_a_program_that_reads_the_time_is_not_called_complete(main):
    found = aio.explore(main)
    assert (found.reads_clock, found.complete) == (True, False)


def test_a_clock_that_a_class_keeps_still_works():
    async def main():
        class Cache:
            clock = time.monotonic

        return Cache().clock() > 0

    assert aio.explore(main).outcomes == {True: 1}


def test_a_program_that_polls_is_cut_short_and_still_gives_its_outcome():
    async def main():
        task = asyncio.create_task(asyncio.sleep(1, "done"))
        while not task.done():
            await asyncio.sleep(0)
        return task.result()

    found = aio.explore(main, max_steps=20)
    assert (set(found.outcomes), found.complete) == ({"done"}, False)


def test_callbacks_without_end_are_cut_short():
    async def main():
        def again():
            asyncio.get_running_loop().call_soon(again)

        again()
        await asyncio.Event().wait()

    assert aio.explore(main, max_steps=5).cut_short


# Refusals and bad input


WAYS_OUT = [
    ("a thread", lambda: threading.Thread(target=int).start()),
    ("a thread", lambda: ThreadPoolExecutor().submit(int)),
    ("a socket", lambda: asyncio.start_server(print, "127.0.0.1", 0)),
    ("a socket", socket.socket),
    ("a subprocess", lambda: asyncio.create_subprocess_exec(sys.executable, "-V")),
    ("a subprocess", lambda: subprocess.run([sys.executable, "-V"])),
]


@pytest.mark.parametrize(("what", "way"), WAYS_OUT)
@pytest.mark.parametrize("use", [aio.explore, partial(aio.replay, schedule=[1])])
def test_a_way_outside_is_refused_though_the_program_catches_everything(use, what, way):
    async def main():
        try:
            await way()
        except BaseException:
            return "offline"

    with pytest.raises(RuntimeError, match=f"uses {what}.*aio.record") as refusal:
        use(main)
    assert " of test_explore_asyncio.py" in str(refusal.value)


def test_state_that_outlives_a_run_is_named_as_the_cause():
    lock, seen = asyncio.Lock(), []

    async def shares_a_lock():
        async def worker():
            async with lock:
                await asyncio.sleep(1)

        await asyncio.gather(worker(), worker(), return_exceptions=True)

    async def shares_a_list():
        seen.append(1)
        return len(seen)

    with pytest.raises(RuntimeError, match="its Lock is left from another run"):
        aio.explore(shares_a_lock)
    with pytest.raises(RuntimeError, match="`shares_a_list` does not repeat itself"):
        aio.explore(shares_a_list)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("given", "words"),
    [
        (hurried, "Drop the call: pass `hurried`"),
        (lambda: 3, "got a int"),
        (lambda: lambda scheduler: None, "needs arguments"),
        (lambda: lambda: 3, "gave a int"),
    ],
)
def test_what_is_no_async_function_is_refused(given, words):
    with pytest.raises(TypeError, match=words):
        aio.explore(given())


def test_a_schedule_that_would_reorder_the_queue_is_refused():
    with pytest.raises(ValueError, match="Task 3 cannot run at step 2"):
        aio.replay(search_box(), [1, 3])


@anywhere
@pytest.mark.filterwarnings("error")
def test_nothing_is_left_behind(call, capsys):
    async def stubborn():
        while True:
            try:
                await asyncio.sleep(1)
            except asyncio.CancelledError:
                print("no")

    async def interrupted():
        asyncio.create_task(stubborn())
        await asyncio.sleep(1)
        raise KeyboardInterrupt

    def state():
        while gc.collect():  # A run that a test has dropped frees its loop only later.
            pass
        owners = (time, socket.socket, threading.Thread, asyncio.Lock, sys.stdout)
        things = gc.get_objects()
        alive = sum(issubclass(type(each), asyncio.BaseEventLoop) for each in things)
        return [dict(vars(each)) for each in owners], monotonic, sys.gettrace(), alive

    def work():
        before = state()
        aio.explore(two_locks)
        aio.explore(stubborn, max_steps=5)
        aio.replay(two_locks, [1])
        with pytest.raises(KeyboardInterrupt):
            aio.explore(interrupted)
        assert state() == before

    call(work)
    assert capsys.readouterr() == ("", "")


# What a replay says


def test_a_replay_gives_a_time_of_waking_only_where_it_holds():
    trace = aio.replay(search_box(1, 2), [1, 2, 3, ("wake", 3), 3, ("wake", 2), 2, 1])
    told = [plain(sentence) for sentence in sentences(trace)]
    assert told[2].endswith("Now it waits for the end of its sleep.")
    assert told[3].endswith("Now it sleeps until time 2.")
    assert [step.start for step in trace.steps] == [0, 0, 0, 2, 2, 2]
    assert "lasts longer" in trace.notes[0]
    usual = aio.replay(search_box(1, 2), [1, 2, 3, ("wake", 2), 2, ("wake", 3), 3, 1])
    assert [step.changes[0].until for step in usual.steps[1:3]] == [1, 2]
    assert usual.notes == ()


def test_a_wait_that_has_just_been_ended_is_still_told_as_a_wait():
    last = sentences(aio.replay(hurried, [1, ("timeout", 1)]))[-1]
    assert plain(last).endswith(
        "the end of its sleep. Then the wait of `hurried` ended."
    )


def test_the_plainest_schedule_replays_as_the_program_is_recorded():
    async def main():
        task = asyncio.create_task(cache(mended=True)())
        await asyncio.sleep(2)
        return await task

    schedule = aio.explore(main).example(1)
    assert aio.replay(main, schedule) == aio.record(main(), clock=TickClock(0))


def test_a_slow_machine_does_not_change_a_replay(monkeypatch):
    schedule = aio.explore(hurried).example("late")
    usual = aio.replay(hurried, schedule)
    monkeypatch.setattr("coro.aio.following.recorder.LONG_STEP", 0)
    assert aio.replay(hurried, schedule) == usual


# The routes for coro's own scheduler


@pytest.mark.parametrize("use", [observe.explore, partial(observe.replay, schedule=[])])
def test_observe_sends_an_async_function_here(use):
    with pytest.raises(TypeError, match=r"aio.explore\(hurried\)"):
        use(hurried)


def with_a_lock(scheduler):
    lock = asyncio.Lock()

    async def worker():
        async with lock:
            await asyncio.sleep(0)

    scheduler.spawn(worker())
    scheduler.spawn(worker())


def with_a_task(scheduler):
    async def worker():
        asyncio.create_task(asyncio.sleep(1))

    scheduler.spawn(worker())


@anywhere
@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize(
    "setup", [with_a_lock, with_a_task, lambda _: asyncio.create_task(hurried())]
)
def test_observe_sends_tasks_that_use_asyncio_here(call, setup):
    for use in observe.explore, partial(observe.replay, schedule=[1, 2]):
        with pytest.raises(TypeError, match=r"use asyncio.*aio.explore\(main\)"):
            call(partial(use, setup))
    gc.collect()


def test_a_program_that_only_prints_its_result_is_told_to_return_it():
    async def main():
        print(await asyncio.gather(asyncio.sleep(1), asyncio.sleep(1)))

    assert repr(aio.explore(main)).endswith(
        "gave None>\nPrints are not compared: return the outcome."
    )


def test_a_manual_stepper_counts_the_tasks_that_main_will_make():
    async def main():
        await asyncio.gather(asyncio.sleep(1), asyncio.sleep(1))

    assert repr(ManualStepper(main)).startswith("ManualStepper: 3 tasks.")


async def forgets_a_thread():
    asyncio.get_running_loop().run_in_executor(None, int, "lost")
    await asyncio.sleep(1)


async def forgets_a_future_in_a_cycle():
    future = asyncio.get_running_loop().create_future()
    try:
        int("lost")
    except ValueError as error:
        future.set_exception(error)


@pytest.mark.parametrize("main", [forgets_a_thread, forgets_a_future_in_a_cycle])
def test_a_futures_lost_error_does_not_wait_for_the_garbage_collector(main):
    with pytest.raises(AssertionError, match="outside any task raises ValueError") as e:
        aio.verify(main)
    (failure,) = aio.replay(main, e.value.schedule).failures
    assert "lost" in failure.error


def test_two_sleeps_that_end_before_one_step_each_have_their_time():
    trace = aio.replay(search_box(1, 2), [1, 2, 3, ("wake", 2), ("wake", 3), 2])
    assert re.match("At time 1, .* woke. At time 2, ", plain(sentences(trace)[4]))
