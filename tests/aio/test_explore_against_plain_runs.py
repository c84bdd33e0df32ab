"""`aio.explore` against asyncio's own loop, on random programs."""

import asyncio
from functools import partial
from random import Random

import pytest
from racing_programs import Jittery, ending_on, every_ending, program

from coro import aio
from coro.aio.schedules.driver import Driver
from coro.observe.queues import apply_splices

pytestmark = pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")


def endings(found):
    failed = [each for each in found.failures if each not in found.deadlocks]
    return {
        *found.outcomes,
        *["deadlock"] * bool(found.deadlocks),
        *["failure"] * bool(failed),
    }


def explored(seeds, most, **size):
    """The programs that have up to `most` schedules, which must be over half."""
    programs = [(seed, program(seed, **size)) for seed in seeds]
    found = [(seed, main, aio.explore(main, most)) for seed, main in programs]
    whole = [each for each in found if each[2].complete]
    assert len(whole) > len(found) / 2
    return whole


def test_it_has_exactly_the_endings_of_every_way_to_ring_asyncios_timers():
    compared = 0
    for seed, main, found in explored(range(60), 40):
        if (expected := every_ending(main, 200)) is not None:
            assert endings(found) == expected, seed
            compared += 1
    assert compared > 30


def test_it_has_every_ending_that_random_delays_and_addresses_give():
    seen = set()
    for seed, main, found in explored(range(100, 130), 200, workers=3):
        dice = Random(seed)
        for _ in range(30):
            run, hashes = (
                main(partial(dice.uniform, 0.01, 2)),
                dice.sample(range(99), 99),
            )
            ending = ending_on(Jittery(dice), run, hashes.__getitem__)
            assert ending in endings(found), seed
            seen.add(ending)
    assert len(seen) > 60 and {"deadlock", "failure"} <= seen


def test_it_has_the_endings_of_runs_in_real_time():
    runs = 0
    for seed, main, found in explored(range(200, 225), 100):
        if not found.deadlocks:
            delay = partial(Random(seed).uniform, 0.001, 0.004)
            ending = ending_on(asyncio.new_event_loop(), main(delay))
            assert ending in endings(found), seed
            runs += 1
    assert runs > 8


def test_the_schedules_that_it_leaves_out_add_nothing(monkeypatch):
    few = explored(range(300, 340), 40, deeds=3)
    monkeypatch.setattr(Driver, "matters", lambda *_: True)
    monkeypatch.setattr("coro.aio.private.only_counts", lambda _: False)
    saved = 0
    for seed, main, found in few:
        everything = aio.explore(main)
        assert endings(everything) == endings(found), seed
        saved += everything.schedules - found.schedules
    assert saved > 50


def test_each_schedule_replays_to_its_report_and_keeps_the_order_of_the_queue():
    for seed, main, found in explored(range(400, 440), 60):
        for schedule in found.failures[:3]:
            assert aio.replay(main, schedule).failures, seed
        for schedule in found.deadlocks[:3]:
            assert aio.replay(main, schedule).deadlock, seed
        for outcome in list(found.outcomes)[-4:]:
            results = []

            async def keeping(main=main, results=results):
                results.append(await main())

            trace = aio.replay(keeping, found.example(outcome))
            assert (trace.outcome, tuple(*results)) == ("finished", outcome), seed
            check_the_queue_and_the_clock(trace)


def check_the_queue_and_the_clock(trace):
    queue, now, deadlines = list(trace.initial_queue), 0, {}
    for step in trace.steps:
        left = []
        for splice in step.queue:
            assert splice.at == (0 if splice.remove else len(queue))
            left += queue[: splice.remove]
            apply_splices(queue, [splice])
        assert left == [step.task]
        for change in (*step.before, *step.changes):
            assert now <= change.time <= (deadlines.get(change.task) or change.time)
            now, deadlines[change.task] = change.time, change.until
