"""A random program means the same however it is spelled, watched or replayed."""

import io
import random
from contextlib import redirect_stdout
from math import inf

import pytest
from random_programs import source, spawn_program
from small_tasks import wind_up

from coro import (
    Channel,
    Deadlock,
    FirstCome,
    Lifo,
    Lock,
    Priority,
    RoundRobin,
    Scheduler,
    Shuffle,
    TickClock,
    gather,
    sleep,
    wait,
)
from coro.observe import Playthrough, Recorder, explore, record, replay
from coro.observe.queues import apply_splices

POLICIES = [RoundRobin, lambda: RoundRobin(2), FirstCome, Lifo, Priority]
POLICIES.append(lambda: Shuffle(1))
SEEDS = range(300)
# Python itself warns of an `async def` argument to a task killed before it starts.
pytestmark = pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")


def prepare(seed, native=False, kind=Scheduler):
    scheduler = kind(POLICIES[seed % len(POLICIES)](), TickClock(seed % 5 % 2))
    return scheduler, *spawn_program(scheduler, seed, native=native)


def story(scheduler, tasks, world, output):
    endings = [(str(task.state), task.result, repr(task.error)) for task in tasks]
    told = endings, list(world.got), scheduler.now, output
    wind_up(scheduler)
    return told


def plain_story(scheduler, tasks, world):
    with redirect_stdout(io.StringIO()) as output:
        while scheduler.wait_for_ready():
            scheduler.step()
    return story(scheduler, tasks, world, output.getvalue())


def test_await_is_yield_from():
    for seed in SEEDS:
        expected = plain_story(*prepare(seed))
        assert plain_story(*prepare(seed, native=True)) == expected, source(seed, 3)


def test_a_trace_words_a_deadlock_as_the_runtime_does():
    # The runtime's exception stays English, and a trace's words can be translated.
    def stuck():
        scheduler, lock = Scheduler(clock=TickClock()), Lock("door")
        full, empty = Channel(name="full"), Channel(name="empty")
        calls = [lock.acquire(), lock.acquire(), full.put(1), full.put(2), empty.get()]
        for call in [*calls, wait(2), gather(sleep(inf)), *map(sleep, [inf] * 6)]:
            scheduler.spawn(call)
        return scheduler

    with pytest.raises(Deadlock) as raised:
        stuck().run()
    assert record(stuck()).problem == str(raised.value)
    assert str(raised.value).endswith("and 2 more")


def test_recording_changes_nothing():
    outcomes = set()
    for seed in SEEDS:
        scheduler, tasks, world = prepare(seed, native=seed % 7 < 3)
        trace = record(scheduler)
        outcomes.add(trace.outcome)
        recorded = story(scheduler, tasks, world, trace.output)
        assert recorded == plain_story(*prepare(seed)), source(seed, 3)
    assert outcomes == {"finished", "failed", "deadlock"}


def test_watching_changes_nothing():
    for seed in SEEDS[:100]:
        recorder = Recorder()

        class Watched(Scheduler):
            def spawn(self, coroutine, *, recorder=recorder, **options):
                return super().spawn(recorder.watch(coroutine), **options)

        watched = plain_story(*prepare(seed, seed % 7 < 3, Watched))
        assert watched == plain_story(*prepare(seed)), source(seed, 3)


def test_a_trace_rebuilds_the_real_queue_and_states_at_every_step():
    for seed in SEEDS[:150]:
        recorded, scheduler = prepare(seed)[0], prepare(seed)[0]
        trace = record(recorded)
        queue = list(trace.initial_queue)
        states = {change.task: change.state for change in trace.initial}
        with redirect_stdout(io.StringIO()):
            for step in trace.steps:
                scheduler.step()
                apply_splices(queue, step.queue)
                states |= {c.task: c.state for c in (*step.before, *step.changes)}
                live = {k: v for k, v in states.items() if v in ("ready", "blocked")}
                assert live == {k: task.state for k, task in scheduler.tasks.items()}
                if trace.queue == "ordered":
                    assert queue == [task.id for task in scheduler.ready]
        wind_up(recorded)
        wind_up(scheduler)


@pytest.mark.parametrize("seed", range(25))
def test_every_reported_schedule_replays_to_what_was_reported(seed):
    def setup(scheduler):
        tasks, world = spawn_program(scheduler, seed, length=1)
        return lambda: (world.got, [task.result for task in tasks])

    found = explore(setup, max_schedules=300)
    for schedules in (found.deadlocks, found.failures):
        for schedule in random.Random(seed).sample(schedules, min(20, len(schedules))):
            kind = "failed" if schedule in found.failures else "deadlock"
            assert replay(setup, schedule).outcome == kind
    for outcome in found.outcomes:
        playthrough = Playthrough(setup)
        for id in found.example(outcome):
            playthrough.choose(id)
        assert playthrough.trace.outcome == "finished"
        assert tuple(map(tuple, playthrough.result)) == outcome
    faulty = set(map(tuple, found.deadlocks + found.failures))
    assert found.outcomes.total() + len(faulty) == found.schedules
