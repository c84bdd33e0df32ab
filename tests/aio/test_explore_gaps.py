"""What a real run leaves to chance is either varied, or the result is not complete."""

import asyncio
import concurrent.futures
import cProfile
import logging
import queue
import random
import secrets
import sys
import threading
import time
from asyncio import all_tasks, as_completed, wait
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from itertools import permutations
from time import perf_counter
from types import ModuleType

import pytest

from coro import aio

ORDERS = set(permutations([1, 2, 3]))


def outcomes(main):
    """Of a complete search, each of whose examples replays to its outcome."""
    found = aio.explore(main)
    assert (found.complete, found.failures, found.deadlocks) == (True, [], [])
    check_replays(main, found)
    return set(found.outcomes)


def check_replays(main, found):
    for outcome in found.outcomes:
        results = []

        async def keeping(results=results):
            results.append(await main())

        assert aio.replay(keeping, found.example(outcome)).outcome == "finished"
        assert found.example(results[0]) == found.example(outcome)


async def give(number, delay=0):
    if delay:
        await asyncio.sleep(delay)
    return number


def start(count=3):
    return [asyncio.create_task(give(number + 1)) for number in range(count)]


def results(tasks):
    return [task.result() for task in tasks]


# Clocks


def library(source):
    module = ModuleType("library")
    exec(compile(source, "/lib/site-packages/library.py", "exec"), vars(module))
    return module


IMPORTED = library("from time import monotonic as m\ndef now(): return m()")
DEFAULTED = library("import time\ndef now(timer=time.monotonic): return timer()")
OTHER_LOOP = asyncio.BaseEventLoop()
OTHER_LOOP.close()


class Moment(datetime):
    pass


CLOCKS = {
    "imported in a library": IMPORTED.now,
    "a default argument": DEFAULTED.now,
    "imported here": lambda clock=perf_counter: clock(),
    "datetime": lambda: datetime.now(),
    "a subclass": lambda: Moment.now(),
    "date": lambda: date.today(),
    "struct_time": lambda: time.gmtime(),
    "processor": lambda: time.process_time(),
    "a defaultdict": lambda: defaultdict(time.time)["key"],
    "another loop": OTHER_LOOP.time,
    "a timer": lambda: asyncio.get_running_loop().call_later(9, int).when(),
    "a deadline": lambda: asyncio.timeout(9).when(),
}


@pytest.mark.parametrize("read", CLOCKS.values(), ids=CLOCKS)
def test_a_clock_under_any_name_is_noticed_though_one_schedule_reads_it(read):
    async def main():
        try:
            async with asyncio.timeout(5):
                await asyncio.sleep(2)
        except TimeoutError:
            read()

    found = aio.explore(main)
    assert (found.reads_clock, found.complete) == (True, False)


def test_a_cache_that_expires_is_not_complete_and_the_line_is_named(monkeypatch):
    async def main():
        stored = DEFAULTED.now()
        await asyncio.sleep(2)
        return "hit" if DEFAULTED.now() < stored + 1 else "miss"

    line = main.__code__.co_firstlineno + 1
    # A module that was never imported cannot be found, so it keeps the real clock.
    assert aio.explore(main).gaps["real clock"].line == line
    monkeypatch.setitem(sys.modules, "library", DEFAULTED)
    found = aio.explore(main)
    assert found.outcomes == {"miss": 1} and not found.complete
    assert repr(found).endswith(
        f"may end otherwise. (`main`, test_explore_gaps.py:{line})"
    )


def test_a_callback_that_reads_the_clock_is_noticed():
    async def main():
        asyncio.get_running_loop().call_later(1, IMPORTED.now)
        await asyncio.sleep(1)

    assert aio.explore(main).reads_clock


def test_the_time_on_a_log_record_or_in_another_thread_is_no_gap(caplog):
    async def main():
        logging.warning("hello")
        turn.release()
        assert done.acquire(timeout=60)

    def elsewhere():
        while turn.acquire() and not over:
            IMPORTED.now()
            done.release()

    turn, done, over = threading.Lock(), threading.Lock(), False
    assert turn.acquire() and done.acquire()
    (thread := threading.Thread(target=elsewhere, daemon=True)).start()
    found = aio.explore(main)
    over = True
    turn.release()
    thread.join()
    assert found.complete and "hello" in caplog.text


def test_a_profiler_goes_on_after_a_search():
    with cProfile.Profile() as profile:
        aio.explore(lambda: give(1, 1))
        results([])
    assert results.__code__ in [entry.code for entry in profile.getstats()]
    assert sys.getprofile() is None


# Random numbers

DICE = {
    "shared": lambda: random.random(),
    "imported": lambda draw=random.random: draw(),
    "unseeded": lambda: random.Random().random(),
    "secret": lambda: secrets.randbelow(999) + 1,
}


@pytest.mark.parametrize("draw", DICE.values(), ids=DICE)
def test_sleeps_of_random_length_end_in_every_order(draw):
    async def main():
        log = []

        async def worker(number):
            log.append(await give(number, draw()))

        await asyncio.gather(worker(1), worker(2), worker(3))
        return log

    found = aio.explore(main)
    assert set(found.outcomes) == ORDERS
    check_replays(main, found)


@pytest.mark.parametrize("draw", DICE.values(), ids=DICE)
def test_a_rare_random_outcome_is_not_ruled_out(draw):
    async def main():
        return draw() == 1e-9

    found = aio.explore(main)
    assert not found.complete and "draws a random number" in repr(found)


def test_a_run_draws_the_same_numbers_in_a_replay_and_leaves_the_callers_alone():
    async def main():
        return random.randrange(10**9), await give(random.random(), 1)

    before = random.getstate()
    check_replays(main, aio.explore(main))
    assert random.getstate() == before


@pytest.mark.parametrize("dice", [lambda: random.Random(1), lambda: random.seed(1)])
def test_numbers_from_a_seed_of_the_programs_own_are_no_gap(dice):
    async def main():
        return (dice() or random).random()

    assert outcomes(main) == {random.Random(1).random()}


# Sets


@pytest.mark.parametrize(
    "read",
    [
        results,
        lambda done: [done.pop().result() for _ in range(3)],
        lambda done: results(done - {None}),
        lambda done: results(set() | done.copy()),
    ],
)
def test_what_wait_gives_comes_in_every_order(read):
    async def main():
        done, _ = await wait(start())
        return read(done)

    assert outcomes(main) == ORDERS


def test_one_set_has_one_order_and_a_set_that_is_not_read_adds_no_schedule():
    async def reads_twice():
        done, _ = await wait(tasks := start())
        again, _ = await wait(tasks)
        return list(done) == list(done) == list(again)

    async def counts():
        done, pending = await wait(set(start()))
        return len(done), pending == set(), isinstance(done, set)

    assert outcomes(reads_twice) == {True}
    assert outcomes(counts) == {(3, True, True)}
    assert aio.explore(counts).schedules == 1


def test_futures_that_the_loop_did_not_make_come_in_every_order():
    async def main():
        futures = [asyncio.Future() for _ in range(3)]
        for number, future in enumerate(futures, 1):
            future.set_result(number)
        return results((await wait(futures))[0])

    assert outcomes(main) == ORDERS


@pytest.mark.parametrize("delay", [0, 1])
def test_as_completed_starts_coroutines_in_every_order(delay):
    async def main():
        fetches = [give(number, delay) for number in (1, 2, 3)]
        return [await each for each in as_completed(fetches)]

    assert outcomes(main) == ORDERS


def test_as_completed_reports_finished_tasks_in_every_order_and_others_in_their_own():
    async def main(pause):
        tasks = start()
        await give(None, pause)
        return [await each for each in as_completed(tasks)]

    assert outcomes(lambda: main(1)) == ORDERS
    assert outcomes(lambda: main(0)) == {(1, 2, 3)}


@pytest.mark.parametrize("by_main", [True, False])
def test_the_tasks_that_are_left_are_cancelled_in_every_order(by_main):
    async def main():
        log = []

        async def worker(number):
            try:
                await asyncio.Event().wait()
            finally:
                log.append(number)

        for number in 1, 2, 3:
            asyncio.create_task(worker(number))
        await asyncio.sleep(0)
        for task in asyncio.all_tasks() - {asyncio.current_task()} if by_main else ():
            task.cancel()
        return log

    assert outcomes(main) == ORDERS


def test_the_generators_that_are_left_are_closed_in_every_order():
    async def main():
        log, loop = [], asyncio.get_running_loop()

        async def numbers(number):
            try:
                yield
            finally:
                log.append(number)

        loop.kept = [numbers(number) for number in (1, 2, 3)]
        for each in loop.kept:
            await anext(each)
        return log

    assert outcomes(main) == ORDERS


def test_a_schedule_replays_with_or_without_a_step_that_closes_a_finished_generator():
    async def numbers():
        yield 1

    async def main():
        asyncio.get_running_loop().kept = kept = numbers()
        return [number async for number in kept][0]

    assert aio.explore(main).example(1) == [1]
    for schedule in [1], [1, 2]:  # The second is what 0.2.0 gave.
        assert aio.replay(main, iter(schedule)).outcome == "finished"
    with pytest.raises(ValueError, match="Task 3 cannot run at step 2: no task can"):
        aio.replay(main, [1, 3])


async def in_its_own_set():
    await asyncio.gather(*(tasks := start()))
    return results(set(tasks))


async def in_a_copy():
    return results(set((await wait(start()))[0]))


async def with_the_middle_one_first():
    await asyncio.gather(*(tasks := start()))
    return set(tasks).pop().result() == 2


async def in_slots_that_collide():
    await asyncio.gather(*(tasks := start(9)))
    return results({tasks[0], tasks[8]})


async def from_an_imported_all_tasks():
    tasks = start()
    return [tasks.index(task) for task in all_tasks() if task in tasks]


@pytest.mark.parametrize(
    "main",
    [
        *(in_its_own_set, in_a_copy, with_the_middle_one_first),
        *(in_slots_that_collide, from_an_imported_all_tasks),
    ],
)
def test_a_plain_set_of_tasks_whose_order_matters_is_a_gap(main):
    found = aio.explore(main)
    assert not found.complete and "tasks in a set" in repr(found)


def test_a_plain_set_of_tasks_whose_order_does_not_matter_is_none():
    async def main():
        background = set(start())
        return sum(await asyncio.gather(*background))

    assert outcomes(main) == {6}


def test_a_schedule_that_names_no_order_replays_in_the_order_of_creation():
    async def main():
        return results((await wait(start(2)))[0])

    assert aio.replay(main, [1, 2, 3, 1]).steps[-1].value == "[1, 2]"
    assert aio.explore(main).example((2, 1)) == [1, 2, 3, ("order", 1), 1]
    for wrong in [1, ("order", 1), 2], [1, 2, 3, ("order", 2), 1]:
        with pytest.raises(ValueError, match="fits no set"):
            aio.replay(main, wrong)


# Threads


def test_a_concurrent_future_that_no_thread_fills_is_explored():
    async def main():
        box = concurrent.futures.Future()
        asyncio.get_running_loop().call_later(1, box.set_result, "filled")
        return await asyncio.wrap_future(box)

    assert outcomes(main) == {"filled"}


def test_a_refusal_names_the_line_even_of_a_pool_that_has_its_thread_already():
    async def submits():
        pool.submit(int)

    async def gathers():
        await asyncio.gather(asyncio.to_thread(pool.submit, int))

    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        for main in submits, gathers:
            line = main.__code__.co_firstlineno + 1
            with pytest.raises(RuntimeError) as refusal:
                aio.explore(main)
            told = f"`{main.__name__}` uses a thread in line {line} of test_explore_"
            assert told in str(refusal.value)


def test_work_for_a_thread_that_began_earlier_is_a_gap():
    jobs = queue.SimpleQueue()

    async def main():
        jobs.put(answer := asyncio.get_running_loop().create_future())
        return await answer

    assert not aio.explore(main).complete


# The result


def test_an_exploration_cannot_be_asserted():
    async def main():
        raise ValueError

    with pytest.raises(TypeError, match="assert found.complete and not found.failures"):
        assert aio.explore(main)
