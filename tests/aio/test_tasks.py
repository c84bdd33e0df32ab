"""Every task is seen, with its code, its locals and its place in the queue."""

import asyncio
import contextlib
import pickle
import sys

import pytest
from asyncio_stories import remarks, simulated, story

from coro import Scheduler, TickClock, aio, sleep
from coro.observe import record
from coro.observe.queues import apply_splices
from coro.views import Stepper


async def work(name, seconds=1):
    await asyncio.sleep(seconds)
    print(name)
    return name


def functions(trace, stack):
    return [trace.sources[frame.source].function for frame in stack.frames]


def test_tasks_are_seen_however_they_are_made_with_their_names_and_parents():
    async def nested():
        await asyncio.gather(work("gathered"))

    async def main():
        first = asyncio.create_task(work("created"), name="Ada")
        second = asyncio.ensure_future(nested())
        second.set_name("Bo")
        async with asyncio.TaskGroup() as group:
            group.create_task(work("grouped"), name="Cy")
        await asyncio.wait([first, second, asyncio.Task(work("by hand"))])

    trace = simulated(main())
    assert [(task.name, task.parent) for task in trace.tasks] == [
        ("main", None),
        ("Ada", 1),
        ("Bo", 1),
        ("Cy", 1),
        ("work", 3),
        ("work", 1),
    ]
    assert trace.output == "created\ngrouped\ngathered\nby hand\n"
    assert trace.outcome == "finished"
    assert pickle.loads(pickle.dumps(trace)) == trace


def test_the_programs_own_task_factory_is_used():
    made = []

    def factory(loop, coroutine, **options):
        made.append(coroutine.__name__)
        return asyncio.Task(coroutine, loop=loop, **options)

    async def main():
        asyncio.get_running_loop().set_task_factory(factory)
        await asyncio.create_task(work("a"))

    assert simulated(main()).order == [1, 2, 2, 1]
    assert made[0] == "work"


@pytest.mark.skipif(sys.version_info < (3, 12), reason="eager tasks are new in 3.12")
def test_eager_tasks_are_seen():
    async def instant():
        return 1

    async def main():
        loop = asyncio.get_running_loop()
        direct = asyncio.Task(work("direct", 2), loop=loop, eager_start=True)
        loop.set_task_factory(asyncio.eager_task_factory)
        await asyncio.gather(instant(), work("eager"), direct)

    trace = simulated(main())
    assert sorted(task.name for task in trace.tasks) == [
        "instant",
        "main",
        "work",
        "work",
    ]
    assert (trace.output, trace.outcome) == ("eager\ndirect\n", "finished")
    [(step, eager)] = remarks(trace, "eager")
    assert (step, len(eager.tasks)) == (1, 3)
    assert len(Stepper(trace).trace.steps) == 4


def test_a_task_that_an_event_has_woken_is_in_the_ready_queue():
    async def waiter(go):
        await go.wait()

    async def main():
        go = asyncio.Event()
        tasks = [asyncio.create_task(waiter(go)) for _ in range(2)]
        await asyncio.sleep(0)
        go.set()
        await asyncio.sleep(0)
        assert all(task.done() for task in tasks)

    trace = simulated(main())
    queue, queues = list(trace.initial_queue), []
    for step in trace.steps:
        apply_splices(queue, step.queue)
        queues.append(list(queue))
    assert queues == [[2, 3, 1], [3, 1], [1], [2, 3, 1], [3, 1], [1], []]
    assert "`waiter #2` and `waiter #3` are ready again." in story(trace)


def generator_program(nap):
    async def pages():
        for page in range(2):
            await nap(1)
            yield page

    @contextlib.asynccontextmanager
    async def session():
        token = "secret"
        await nap(1)
        yield token
        await nap(1)

    async def main():
        async with session():
            async for _ in pages():
                pass
            await anext(pages(), None)

    return main()


def on_coro(make):
    scheduler = Scheduler(clock=TickClock(0))
    scheduler.spawn(make(sleep))
    return record(scheduler)


@pytest.mark.parametrize("run", [on_coro, lambda make: simulated(make(asyncio.sleep))])
def test_code_and_locals_inside_async_generators_and_context_managers(run):
    trace = run(generator_program)
    steps = [step for step in trace.steps if step.task == 1]
    assert [functions(trace, step.stack)[1:] for step in steps] == [
        ["session"],
        ["pages"],
        ["pages"],
        ["pages"],
        ["session"],
        [],
    ]
    assert ("token", "'secret'") in steps[0].stack.frames[1].locals
    assert ("page", "1") in steps[2].stack.frames[1].locals
    ran = {trace.sources[source].function for source, _ in steps[1].lines}
    assert ran == {"main", "session", "pages"}


def test_locks_semaphores_events_and_queues_are_followed_even_if_nobody_waits():
    async def main():
        door, seats = asyncio.Lock(), asyncio.Semaphore(2)
        go, jobs = asyncio.Event(), asyncio.Queue(3)
        async with door, seats:
            go.set()
            await jobs.put("a")
            await asyncio.sleep(0)
        jobs.get_nowait()

    first, second = simulated(main()).steps
    assert [(r.kind, r.name, r.owner, r.size, r.items) for r in first.resources] == [
        ("lock", "door #1", 1, 1, ()),
        ("semaphore", "seats #2", None, 1, ()),
        ("event", "go #3", None, 1, ()),
        ("queue", "jobs #4", None, 1, ("'a'",)),
    ]
    assert [(r.name, r.owner, r.size, r.unfinished) for r in second.resources] == [
        ("door #1", None, 0, 0),
        ("seats #2", None, 2, 0),
        ("jobs #4", None, 0, 1),
    ]


def test_a_lock_that_is_taken_with_a_timeout_belongs_to_the_task_that_asked():
    async def main():
        door = asyncio.Lock()
        await asyncio.wait_for(door.acquire(), 1)
        await asyncio.sleep(0)

    states = [r for step in simulated(main()).steps for r in step.resources]
    assert (states[-1].name, states[-1].owner) == ("door #1", 1)


def test_simulated_time_starts_at_0_and_equal_sleeps_end_in_the_order_of_asking():
    async def main():
        print(asyncio.get_running_loop().time())
        await asyncio.gather(*(work(n, 3600 * 24 * 365) for n in range(9)))

    trace = simulated(main())
    assert trace.output.split() == ["0", *map(str, range(9))]
    assert (trace.clock, trace.steps[-1].end) == ("simulated", 3600 * 24 * 365)
    assert [s.end for s in aio.record(work("a", 5), clock=TickClock(2)).steps] == [2, 7]


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda: work, r"Did you mean `aio.record\(work\(\)\)`"),
        (lambda: (n for n in [1]), "coro.observe.record"),
        (lambda: [1], "async def main"),
    ],
)
def test_what_is_no_coroutine_gets_advice(make, advice):
    with pytest.raises(TypeError, match=advice):
        aio.record(make())


def test_a_used_coroutine_or_a_wrong_clock_is_refused():
    coroutine = work("a")
    simulated(coroutine)
    with pytest.raises(ValueError, match=r"Call `work\(\)` again"):
        aio.record(coroutine)
    with pytest.raises(TypeError, match="clock must be"):
        aio.record(work("a"), clock=TickClock)
