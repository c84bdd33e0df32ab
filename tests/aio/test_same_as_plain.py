"""A recorded asyncio program does what the plain one does."""

import asyncio
import gc
import io
import random
from contextlib import redirect_stdout

import pytest
from aiohttp import ClientSession, web
from asyncio_stories import story, waits

from coro import aio
from coro.observe.queues import apply_splices
from coro.views.stepper.payload import payload

# Time plays no part, so that a plain run is the same each time.
LIBRARY = """
import asyncio, contextlib

class Noisy:
    def __init__(self, name): self.name, self.items = name, iter(range(3))
    def __repr__(self): return str(list(self.items))
    def __del__(self): print("freed", self.name, next(self.items, None))

async def turns(n):
    for _ in range(n):
        await asyncio.sleep(0)
    return n

async def fail(n):
    held = Noisy("failing")
    await turns(n)
    raise KeyError(n)

async def locked(thing, n):
    async with thing:
        print("inside", await turns(n))

async def pages(n):
    try:
        for page in range(n):
            await turns(1)
            yield page
    finally:
        print("closed")

async def read(n):
    async with contextlib.aclosing(pages(n)) as source:
        return [page async for page in source]

async def grouped(*coroutines):
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(each) for each in coroutines]
    return [task.result() for task in tasks]

async def hurried(n, coroutine):
    async with asyncio.timeout(None) as limit:
        task = asyncio.ensure_future(coroutine)
        await turns(n)
        limit.reschedule(0)
        return await task

async def cancel(task):
    return task.cancel()

async def signal(event):
    event.set()
"""
LEAVES = [
    "turns({n})",
    "fail({n})",
    "locked(lock, {n})",
    "locked(seats, {n})",
    "jobs.put(Noisy('item'))",
    "drop(jobs.get())",
    "go.wait()",
    "signal(go)",
    "read({n})",
    "cancel(tasks[{id}])",
]
BRANCHES = [
    "gathered({a}, {b})",
    "grouped({a}, {b})",
    "hurried({n}, {a})",
    "shielded({a})",
    "asyncio.wait_for({a}, 1000)",
]
MAIN = """
async def drop(coroutine): await coroutine
async def gathered(*each): return await asyncio.gather(*each)
async def shielded(coroutine): return await asyncio.shield(coroutine)

async def main():
    global lock, seats, jobs, go, tasks
    lock, seats = asyncio.Lock(), asyncio.Semaphore(2)
    jobs, go = asyncio.Queue(1), asyncio.Event()
    asyncio.get_running_loop().set_exception_handler(lambda loop, context: None)
    tasks = [asyncio.create_task(each()) for each in (task0, task1, task2)]
    await turns(40)
    while rest := sorted(asyncio.all_tasks() - {asyncio.current_task()}, key=age):
        for task in rest:
            task.cancel()
        await turns(5)
    print("END", [task.cancelled() or repr(task.exception()) for task in tasks])

def age(task): return int(task.get_name().split("-")[1])
"""


def call(rng, depth):
    values = {"n": rng.randint(0, 3), "id": rng.randrange(3)}
    if depth and rng.random() < 0.45:
        values |= {"a": call(rng, depth - 1), "b": call(rng, depth - 1)}
        return rng.choice(BRANCHES).format(**values)
    return rng.choice(LEAVES).format(**values)


def source(seed):
    rng, lines = random.Random(seed), [LIBRARY, MAIN]
    for task in range(3):
        lines.append(f"async def task{task}():")
        for step in range(3):
            lines += [
                f"    held = Noisy('{task}.{step}')",
                "    try:",
                f"        print({task}, await {call(rng, 2)})",
                "    except Exception as error:",
                f"        print({task}, type(error))",
                "    finally:",
                f"        del held; await turns({rng.randint(0, 1)})",
            ]
    return "\n".join(lines)


def main_of(seed):
    names = {}
    exec(compile(source(seed), "<random program>", "exec"), names)
    return names["main"]()


@pytest.fixture
def no_collector():
    """When a cycle is collected depends on all else that is allocated."""
    gc.collect()
    gc.disable()
    yield
    with redirect_stdout(io.StringIO()):
        gc.enable()
        gc.collect()


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_random_programs_print_the_same_and_their_traces_are_whole(no_collector):
    for seed in range(150):
        with redirect_stdout(io.StringIO()) as plain:
            asyncio.run(main_of(seed))
        with redirect_stdout(io.StringIO()):
            trace = aio.record(main_of(seed))
        expected, recorded = (
            t.partition("END") for t in (plain.getvalue(), trace.output)
        )
        assert recorded[0] == expected[0], source(seed)
        assert recorded[2].split("\n")[0] == expected[2].split("\n")[0], source(seed)

        queue = list(trace.initial_queue)
        states = {change.task: change.state for change in trace.initial}
        for step in trace.steps:
            states |= {change.task: change.state for change in step.before}
            assert states[step.task] == "ready", source(seed)
            states |= {change.task: change.state for change in step.changes}
            apply_splices(queue, step.queue)
            assert sorted(queue) == [id for id in states if states[id] == "ready"]
        assert set(states.values()) <= {"done", "failed", "killed"}
        assert len(payload(trace)["moments"]["rows"]) == len(trace.steps) + 1


async def shop():
    async def price(request):
        await asyncio.sleep(0.01)
        return web.json_response({"price": len(request.match_info["item"])})

    async def fetch(session, item):
        async with session.get(f"http://127.0.0.1:{port}/{item}") as response:
            return response.status, await response.json()

    application = web.Application()
    application.router.add_get("/{item}", price)
    runner = web.AppRunner(application)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    port = runner.addresses[0][1]
    async with ClientSession() as session:
        for _ in range(2):
            print(await asyncio.gather(*(fetch(session, i) for i in ("tea", "rice"))))
    await runner.cleanup()


def test_a_real_client_and_server_do_the_same(capsys):
    asyncio.run(shop())
    trace = aio.record(shop())
    assert trace.output == capsys.readouterr().out != ""
    assert trace.outcome == "finished"
    fetch = next(task.id for task in trace.tasks if task.name == "fetch")
    assert waits(trace, fetch)[-1] == "something inside `aiohttp`"
    assert "price" in {source.function for source in trace.sources}
    assert "still running when" not in story(trace)
