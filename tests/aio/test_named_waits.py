"""Every wait has a name, and a deadlock is told from a slow wait."""

import asyncio
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from asyncio_stories import remarks, simulated, story, waits

from coro import aio
from coro.views import Stepper


async def forever():
    await asyncio.Event().wait()


class Shop:
    def __init__(self):
        self.tills = {"north": asyncio.Semaphore(0)}


async def on_lock():
    door = asyncio.Lock()
    await door.acquire()
    await door.acquire()


async def on_semaphore():
    shop = Shop()
    await shop.tills["north"].acquire()


async def on_item():
    jobs = asyncio.Queue()
    await jobs.get()


async def on_room():
    jobs = asyncio.Queue(1)
    await jobs.put(1)
    await jobs.put(2)


async def on_join():
    jobs = asyncio.Queue()
    await jobs.put(1)
    await jobs.join()


async def on_condition():
    news = asyncio.Condition()
    async with news:
        await news.wait_for(lambda: False)


async def on_barrier():
    gate = asyncio.Barrier(2)
    await gate.wait()


async def on_future():
    reply = asyncio.Future()
    await reply


async def on_shield():
    await asyncio.shield(asyncio.create_task(forever()))


async def on_wait():
    await asyncio.wait([asyncio.create_task(forever(), name=name) for name in "ab"])


async def on_completed():
    for first in asyncio.as_completed([forever()]):
        await first


async def on_group():
    async with asyncio.TaskGroup() as group:
        group.create_task(forever())


async def on_gather():
    await asyncio.gather(forever())


@pytest.mark.parametrize(
    ("main", "words"),
    [
        (forever, "an event (`#1`)"),
        (on_lock, "lock `door`"),
        (on_semaphore, "semaphore `shop.tills['north']`"),
        (on_item, "an item from queue `jobs`"),
        (on_room, "room in queue `jobs`"),
        (on_join, "`task_done` on queue `jobs`"),
        (on_condition, "condition `news`"),
        (on_barrier, "barrier `gate`"),
        (on_future, "future `reply`"),
        (on_shield, "`forever` (task 2)"),
        (on_wait, "`a` (task 2) and `b` (task 3)"),
        (on_completed, "other tasks"),
        (on_group, "the tasks of its TaskGroup"),
        (on_gather, "the tasks that it gathered"),
        (lambda: asyncio.sleep(float("inf")), "the end of its sleep"),
    ],
)
def test_a_wait_that_nothing_can_end_is_a_deadlock_and_has_a_name(main, words):
    trace = aio.record(main())
    assert (trace.outcome, waits(trace)) == ("deadlock", [words])
    assert repr(Stepper(trace)).startswith("Deadlock:")


async def philosopher(left, right):
    async with left:
        await asyncio.sleep(0)
        async with right:
            pass


async def dinner():
    forks = [asyncio.Lock() for _ in range(3)]
    async with asyncio.TaskGroup() as group:
        for n, name in enumerate(["Ada", "Bo", "Cy"]):
            group.create_task(philosopher(forks[n], forks[n - 1]), name=name)


def test_a_deadlock_names_its_circle_and_calls_locks_as_their_maker_does():
    assert aio.record(dinner()).problem.splitlines()[2:] == [
        "  `Ada` (task 2) waits for lock `right` (`forks[2]`), held by `Cy` (task 4)",
        "  `Bo` (task 3) waits for lock `right` (`forks[0]`), held by `Ada` (task 2)",
        "  `Cy` (task 4) waits for lock `right` (`forks[1]`), held by `Bo` (task 3)",
        "  the circle is `Ada` (task 2) → `Cy` (task 4) → `Bo` (task 3) → "
        "`Ada` (task 2)",
    ]


def test_a_circle_is_pointed_out_even_while_another_task_keeps_the_run_going():
    async def main():
        meal = asyncio.create_task(dinner())
        while not meal.done():
            await asyncio.sleep(1)

    trace = simulated(main(), max_steps=30)
    [(_, circle)] = remarks(trace, "circle")
    assert (trace.outcome, [t.name for t in circle.tasks]) == (
        "stopped",
        ["Cy", "Bo", "Ada"],
    )


def test_an_open_socket_does_not_hide_a_circle():
    async def main():
        async with await asyncio.start_server(print, "127.0.0.1"):
            await dinner()

    assert aio.record(main()).outcome == "deadlock"


def test_a_worker_that_dies_leaves_an_error_and_a_task_done_that_never_came():
    async def worker(jobs):
        print(1 / await jobs.get())

    async def main():
        jobs = asyncio.Queue()
        task = asyncio.create_task(worker(jobs))
        await jobs.put(0)
        await jobs.join()
        await task

    trace = aio.record(main())
    assert trace.problem.splitlines() == [
        "`worker` (task 2) raised ZeroDivisionError: division by zero",
        "no task can ever run again:",
        "  `main` (task 1) waits for `task_done` on queue `jobs`, which never came "
        "for 1 item",
    ]
    assert story(trace).endswith("this is a deadlock.")


def nap():
    time.sleep(0.2)


async def by_to_thread():
    await asyncio.to_thread(nap)


async def by_own_pool():
    with ThreadPoolExecutor() as pool:
        await asyncio.wrap_future(pool.submit(nap))


async def by_own_thread():
    done, loop = asyncio.Event(), asyncio.get_running_loop()
    threading.Timer(0.2, loop.call_soon_threadsafe, [done.set]).start()
    await done.wait()


async def by_socket():
    near, far = socket.socketpair()
    with near, far:
        reader, writer = await asyncio.open_connection(sock=near)
        asyncio.get_running_loop().call_later(0.2, far.send, b"!")
        await reader.read(1)
        writer.close()


async def by_process():
    code = "import time; time.sleep(0.2)"
    await (await asyncio.create_subprocess_exec(sys.executable, "-c", code)).wait()


@pytest.mark.parametrize("run", [aio.record, simulated])
@pytest.mark.parametrize(
    ("main", "words"),
    [
        (by_to_thread, "a thread that runs `nap`"),
        (by_own_pool, "a thread"),
        (by_own_thread, "event `done`"),
        (by_socket, "a socket to be readable"),
        (by_process, "a process"),
    ],
)
def test_a_slow_thread_socket_or_process_is_no_deadlock(run, main, words):
    trace = run(main())
    assert (trace.outcome, waits(trace)[-1]) == ("finished", words)


def test_simulated_time_does_not_outrun_a_thread():
    assert simulated(asyncio.wait_for(by_to_thread(), 60)).outcome == "finished"


def test_a_thread_that_began_earlier_can_still_wake_the_loop():
    callers, asked = [], threading.Event()

    def helper():
        asked.wait()
        nap()
        callers[0]()

    async def main():
        done, loop = asyncio.Event(), asyncio.get_running_loop()
        callers.append(lambda: loop.call_soon_threadsafe(done.set))
        asked.set()
        await done.wait()

    threading.Thread(target=helper).start()
    assert aio.record(main()).outcome == "finished"


def test_a_deadlock_is_found_after_threads_have_done_their_work():
    async def main():
        await by_to_thread()
        await forever()

    assert aio.record(main()).outcome == "deadlock"
