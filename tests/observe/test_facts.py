"""What a trace says of waits, problems, shared values and long queues."""

import asyncio
import random
from collections import deque
from types import SimpleNamespace

import pytest
from small_tasks import scheduler_with

from coro import (
    FirstCome,
    Lifo,
    Lock,
    Priority,
    RoundRobin,
    Scheduler,
    TickClock,
    kill,
    sleep,
    timeout,
)
from coro.observe import Job, Recorder, ShortestJob, record, simulate
from coro.observe.facts import Failure, Stuck, Wait, Who
from coro.observe.queues import apply_splices
from coro.views import Stepper
from coro.views.sentences import time_after
from coro.views.stepper.payload import payload


def holder(door):
    yield from door.acquire()
    raise KeyError("jam")


def test_a_task_that_fails_with_a_lock_leaves_an_error_and_a_deadlock():
    lock = Lock()
    trace = record(scheduler_with(holder(lock), holder(lock)))
    first, second = Who(1, "holder"), Who(2, "holder")
    assert trace.failures == (Failure(first, "KeyError: 'jam'", 3),)
    wait = Wait("lock", "door", "lock", known_as="#1")
    assert trace.deadlock == (Stuck(second, wait, first, True),)
    banners = payload(trace)["banners"]
    assert [banner["kind"] for banner in banners] == ["failed", "deadlock"]
    assert "held by `holder` (task 1), which has ended" in trace.problem


@pytest.mark.parametrize("how", ["kill", "timeout"])
def test_an_error_whose_clean_up_is_cut_short_shows_in_the_stepper(how):
    def careless():
        try:
            yield sleep(1)
            print(1 / 0)
        finally:
            yield sleep(2)

    def killer():
        yield sleep(2)
        yield kill(1)

    tasks = [careless(), killer()] if how == "kill" else [timeout(2, careless())]
    trace = record(scheduler_with(*tasks))
    assert "ZeroDivisionError: division by zero" in str(payload(trace)["moments"])


def test_unnamed_locks_can_be_told_apart():
    def task(locks):
        yield from locks[1].acquire()
        for _ in range(2):
            yield from Lock().acquire()

    steps = record(scheduler_with(task([Lock(), Lock()]))).steps
    names = [resource.name for step in steps for resource in step.resources]
    assert names == ["locks[1] #2", "lock #3", "lock #4"]


def shown(trace, task, index):
    """A task's first local as the stepper shows it after `index` steps."""
    steps = trace.steps[:index]
    own = [(0, trace.tasks[task - 1].stack)]
    own += [(n, s.stack) for n, s in enumerate(steps, 1) if s.task == task]
    at, stack = own[-1]
    frame = stack.frames[0]
    later = dict(value for step in steps[max(0, at - 1) :] for value in step.values)
    return later.get(dict(frame.shared)[0], frame.locals[0][1])


@pytest.mark.parametrize("others", [0, 60])
def test_a_shared_list_has_one_value(others):
    def adder(items):
        items.append(1)
        yield
        items.append(2)

    def bystander(items):
        yield
        yield

    items = []
    tasks = [adder(items), bystander(items), *(bystander([]) for _ in range(others))]
    trace = record(scheduler_with(*tasks))
    assert [shown(trace, 2, index) for index in (0, 1, 2)] == ["[]", "[1]", "[1]"]
    assert shown(trace, 2, 3 + others) == "[1, 2]"
    assert any("older state" in note for note in trace.notes) == bool(others)


def test_a_card_has_the_time_to_which_a_learners_clock_has_jumped():
    def sleeper(clock):
        yield

    clock, ready = SimpleNamespace(now=12), deque()
    recorder = Recorder(ready=lambda: ready, clock=lambda: clock.now)
    late, early = (recorder.watch(sleeper(clock)) for _ in range(2))
    ready.append(early)
    next(late)
    next(ready.popleft())
    clock.now = 30
    next(late, None)
    trace = recorder.trace
    assert time_after(trace.steps[1]) == 30
    assert {shown(trace, task, 2) for task in (1, 2)} == {"<SimpleNamespace now=30>"}


def test_a_closures_variable_has_one_value():
    total = 0

    def adder():
        nonlocal total
        total += 1
        yield

    trace = record(scheduler_with(adder(), adder()))
    assert [shown(trace, 1, index) for index in (0, 1, 2)] == ["0", "1", "2"]


POLICIES = [RoundRobin, lambda: RoundRobin(3), FirstCome, Lifo, lambda: Priority(1)]


@pytest.mark.parametrize("policy", POLICIES)
def test_a_long_queue_is_followed_exactly(policy):
    def task(rng):
        for _ in range(3):
            yield sleep(rng.choice([0, 0, 1, 30]))

    def filled():
        scheduler, rng = Scheduler(policy(), TickClock()), random.Random(1)
        for n in range(80):
            scheduler.spawn(task(random.Random(n)), priority=rng.randrange(4))
        return scheduler

    trace, scheduler = record(filled()), filled()
    queue = list(trace.initial_queue)
    for step in trace.steps:
        scheduler.step()
        apply_splices(queue, step.queue)
        assert queue == [task.id for task in scheduler.ready]


@pytest.mark.parametrize("kind", [Priority, RoundRobin, ShortestJob])
def test_a_queue_too_long_for_a_stepper_is_never_listed(kind, monkeypatch):
    listed, original = [], kind.__iter__

    def counted(policy):
        for task in original(policy):
            listed.append(task)
            yield task

    monkeypatch.setattr(kind, "__iter__", counted)
    trace = simulate([Job("job", 1)] * 1_001, kind()).trace
    assert (trace.queue, listed) == ("unordered", [])
    assert simulate([Job("job", 1)] * 1_000, kind()).trace.queue == "ordered"


async def worker():
    print("working")
    await asyncio.sleep(0)


async def starts_workers():
    await asyncio.gather(worker(), worker())


async def sleeps():
    await asyncio.sleep(1)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("main", [starts_workers, sleeps])
def test_a_view_of_asyncio_code_names_the_way_to_record_it(main, capsys):
    def view():
        with pytest.raises(TypeError, match=rf"aio.record\({main.__name__}\(\)\)"):
            Stepper(main())

    async def cell():
        view()
        await asyncio.sleep(0.01)

    asyncio.run(cell())
    view()
    assert capsys.readouterr().out == ""


def test_a_recorder_says_when_asyncio_tasks_ran_unwatched():
    async def watched_workers():
        await asyncio.gather(recorder.watch(worker()), recorder.watch(worker()))

    recorder = Recorder()
    asyncio.run(recorder.watch(starts_workers()))
    assert "aio.record" in recorder.trace.notes[0]
    recorder = Recorder()
    asyncio.run(recorder.watch(watched_workers()))
    assert (recorder.trace.notes, len(recorder.trace.tasks)) == ((), 3)


def test_a_watched_coroutine_that_is_awaited_is_no_new_task():
    async def main():
        await recorder.watch(worker())

    recorder = Recorder()
    asyncio.run(recorder.watch(main()))
    trace = recorder.trace
    assert (repr(trace), trace.output) == (
        "<Trace finished: 2 steps, 1 task>",
        "working\n",
    )
    assert (trace.steps[0].stack.depth, trace.steps[0].forked) == (2, ())
