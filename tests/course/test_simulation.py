"""asyncio on simulated time, and the web site on it."""

import asyncio
import socket

import pytest

from coro import Deadlock
from coro.course.simulation import Endless, now, simulate
from coro.course.website import AsyncioWebsite, NotFound, Page, Request


async def nap(seconds):
    await asyncio.sleep(seconds)
    return now()


@pytest.mark.parametrize("seconds", [0, 0.1, 1 / 3, 3600, 200_000])
def test_the_clock_jumps_to_the_deadline(seconds):
    assert simulate(nap(seconds)) == pytest.approx(seconds)


def test_equal_sleeps_end_in_the_order_in_which_they_began():
    woken = []

    async def sleeper(number):
        await asyncio.sleep(2)
        woken.append((number, now()))

    async def main():
        await asyncio.gather(*map(sleeper, range(20)))

    simulate(main())
    assert woken == [(number, 2) for number in range(20)]


@pytest.mark.parametrize("size", [2, 3, 6, 40])
def test_a_set_of_tasks_has_one_order_and_not_that_of_their_making(size):
    kept = []  # so that each run's tasks have other addresses

    async def main():
        tasks = [asyncio.create_task(nap(1)) for _ in range(size)]
        kept.extend(tasks)
        done, _ = await asyncio.wait(tasks)
        return tuple(map(tasks.index, done))

    assert {simulate(main()) for _ in range(20)} == {tuple(reversed(range(size)))}


def test_it_runs_inside_another_loop_and_leaves_that_one_working():
    async def cell():
        task = asyncio.current_task()
        assert simulate(nap(5)) == 5
        await asyncio.sleep(0)
        return asyncio.current_task() is task

    assert asyncio.run(cell())


async def stuck():
    await asyncio.Future()


async def polling():
    while True:
        await asyncio.sleep(0)


@pytest.mark.parametrize(("body", "error"), [(stuck, Deadlock), (polling, Endless)])
def test_a_program_that_hangs_is_stopped_and_cleans_up(body, error):
    log = []

    async def main():
        try:
            await body()
        finally:
            await asyncio.sleep(1)
            log.append("cleaned up")

    with pytest.raises(error):
        simulate(main(), max_rounds=50)
    assert log == ["cleaned up"]


def test_threads_and_sockets_are_refused():
    async def listen(end):
        asyncio.get_running_loop().add_reader(end, print)

    with pytest.raises(RuntimeError, match="need real time"):
        simulate(asyncio.to_thread(print))
    near, far = socket.socketpair()
    with near, far, pytest.raises(RuntimeError, match="need real time"):
        simulate(listen(near))


def test_a_function_in_place_of_a_coroutine_is_named():
    with pytest.raises(TypeError, match=r"simulate\(main\(\)\)`, but got a function"):
        simulate(stuck)


def test_the_site_logs_each_ending_in_the_loops_time():
    site = AsyncioWebsite({"/": Page(["/a"], 2, ["drops", "hangs"])})

    async def main():
        for url, error in [
            ("/", ConnectionError),
            ("/", TimeoutError),
            ("/a", NotFound),
        ]:
            with pytest.raises(error):
                await asyncio.wait_for(site.fetch(url), 3)
        return await site.fetch("/")

    assert simulate(main()) == ["/a"]
    assert site.requests == [
        Request("/", 0, 2, "dropped"),
        Request("/", 2, 5, "cancelled"),
        Request("/a", 5, 6, "not found"),
        Request("/", 6, 8, "answered"),
    ]
