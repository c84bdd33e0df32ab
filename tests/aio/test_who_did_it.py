"""A task is not blamed for what a thread, another task or the machine did."""

import asyncio
import contextlib
import signal
import sys
import threading
from itertools import count
from traceback import format_exception

import pytest
from asyncio_stories import remarks, simulated, story

from coro import aio
from coro.aio.running.scripts import run_script


@pytest.fixture(autouse=True)
def hearing_interrupts():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def press():
    signal.raise_signal(signal.SIGINT)


def press_twice():
    press()
    press()


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        (press_twice, "it was interrupted in a step of `cons` (task 2)"),
        (sys.exit, "`cons` (task 2) called `sys.exit`"),
    ],
)
def test_an_ending_that_passes_on_to_main_began_in_the_child(call, problem):
    async def cons():
        call()

    async def main():
        async with asyncio.TaskGroup() as group:
            group.create_task(cons())

    assert aio.record(main()).problem == problem


SWALLOWS = """
async def stubborn():
    while True:
        try:
            await asyncio.sleep(3600)
        except asyncio.CancelledError:
            asyncio.get_running_loop().call_later(0.01, press)

async def main():
    asyncio.get_running_loop().call_later(0.01, press)
    await {}

asyncio.run(main())
"""


@pytest.mark.parametrize("awaited", ["stubborn()", "asyncio.create_task(stubborn())"])
def test_a_swallowed_interrupt_is_explained_and_the_second_ends_it(
    awaited, monkeypatch, capsys
):
    monkeypatch.setattr("coro.aio.running.loop.GRACE_SECONDS", 0)
    presses = []
    names = {"asyncio": asyncio, "press": lambda: (presses.append(1), press())}
    run = run_script(compile(SWALLOWS.format(awaited), "s.py", "exec"), names, 100)
    assert capsys.readouterr().err.count("Still running: `main` (task 1)") == 1
    assert (len(presses), run.trace.output) == (2, "")
    assert (run.trace.halt.kind, type(run.escaped)) == ("interrupt", KeyboardInterrupt)
    assert len(format_exception(run.escaped)) < 6


def in_a_thread(function):
    thread = threading.Thread(target=function)
    thread.start()
    thread.join()


def test_what_a_thread_prints_during_a_step_is_no_tasks():
    async def main():
        print("mine")
        in_a_thread(lambda: print("a thread's"))
        print("last")

    trace = simulated(main())
    assert (trace.steps[0].printed, trace.output) == (
        "mine\n",
        "mine\na thread's\nlast\n",
    )


def test_the_lines_of_a_threads_generator_are_not_the_steps():
    def numbers():
        yield 1

    async def main():
        in_a_thread(lambda: list(numbers()))

    trace = simulated(main())
    assert {trace.sources[at].function for at, _ in trace.steps[0].lines} == {"main"}


@pytest.mark.skipif(sys.version_info < (3, 12), reason="eager tasks are new in 3.12")
def test_what_an_eager_task_does_is_not_told_of_its_creator():
    async def eager(victim):
        print("eager")
        victim.cancel()
        await asyncio.sleep(1)

    async def main():
        victim = asyncio.create_task(asyncio.sleep(9))
        loop = asyncio.get_running_loop()
        await asyncio.Task(eager(victim), loop=loop, eager_start=True)

    trace = simulated(main())
    assert (trace.steps[0].printed, trace.steps[0].killed) == ("", ())
    assert trace.output == "eager\n"
    assert "holds the eager start of `eager`" in story(trace).splitlines()[0]
    assert "because a task cancelled it" in story(trace)


@pytest.mark.parametrize(("held_up", "told"), [(0, [1.0]), (1, [])])
def test_time_without_a_processor_is_not_the_steps(monkeypatch, held_up, told):
    seconds = [1]
    monkeypatch.setattr(
        "coro.aio.following.stopwatch.perf_counter", lambda: sum(seconds)
    )
    monkeypatch.setattr(
        "coro.aio.following.stopwatch._held_up", lambda: sum(seconds) * held_up
    )

    async def main():
        seconds.append(1)

    assert [r.seconds for _, r in remarks(aio.record(main()), "blocking")] == told


def test_many_errors_that_main_took_are_not_given_to_a_bystander():
    async def bad(number):
        raise KeyError(number)

    async def bystander():
        for _ in count():
            await asyncio.sleep(0)

    async def main():
        other = asyncio.create_task(bystander())
        done, _ = await asyncio.wait([asyncio.create_task(bad(n)) for n in range(70)])
        for task in done:
            task.exception()
        await asyncio.sleep(0)
        other.cancel()

    trace = simulated(main())
    assert {trace.steps[n - 1].task for n, _ in remarks(trace, "received")} == {1}


def test_the_timeout_of_as_completed_is_told():
    async def main():
        with contextlib.suppress(TimeoutError):
            await next(iter(asyncio.as_completed([asyncio.sleep(5)], timeout=1)))

    assert len(remarks(simulated(main()), "timeout")) == 1


def test_of_two_that_wake_together_only_the_sleeper_woke():
    async def waiter(bell):
        await bell.wait()

    async def main():
        bell = asyncio.Event()
        task = asyncio.create_task(waiter(bell))
        asyncio.get_running_loop().call_later(1, bell.set)
        await asyncio.sleep(1)
        await task

    assert "`waiter` stopped waiting. At time 1, `main` woke." in story(
        simulated(main())
    )
