"""What a trace keeps of a long run, and of the moment at which it was interrupted."""

import asyncio
import contextlib
import gc
import signal
from dataclasses import replace

import pytest
from asyncio_stories import simulated

from coro import TickClock
from coro.aio.running.recording import run_program
from coro.observe.window import without_first
from coro.observe.wording import as_text
from coro.views import standstill
from coro.views.prose import Names
from coro.views.scripts import troubles
from coro.views.sentences import sentences
from coro.views.stepper.alarms import deadlock
from coro.views.stepper.payload import payload
from coro.views.stepper.still import summary


@pytest.fixture(autouse=True)
def hearing_ctrl_c():
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def press(delay=1):
    asyncio.get_running_loop().call_later(delay, signal.raise_signal, signal.SIGINT)


def latest(main, keep):
    return run_program(lambda: asyncio.run(main), TickClock(0), 10**9, keep=keep).trace


def told(trace):
    """Without the file and the line that each begins with."""
    lines = map(as_text, standstill.at_signal(trace.signal))
    return [line.rpartition(": ")[2].strip() for line in lines]


async def request(number, door, log):
    async with door, asyncio.timeout(9):
        log.append(number)
        await asyncio.sleep(1)
    if number % 3 == 0:
        raise KeyError(number)


async def service(rounds):
    door, log = asyncio.Semaphore(2), []
    for first in range(0, 3 * rounds, 3):
        requests = (request(first + n, door, log) for n in range(3))
        await asyncio.gather(*requests, return_exceptions=True)


def test_the_latest_steps_are_those_of_the_whole_run():
    whole, kept = simulated(service(12)), latest(service(12), keep=20)
    assert 20 <= len(kept.steps) <= 25
    folded = without_first(whole, kept.earlier.steps)
    assert kept == replace(folded, earlier=folded.earlier._replace(remarks=()))
    assert kept.steps == whole.steps[-len(kept.steps) :]
    assert sentences(kept)[-5:] == sentences(whole)[-5:]
    assert len(payload(kept)["tasks"]) < 15


def test_a_parked_tasks_card_starts_with_what_others_did_to_its_locals():
    kept = without_first(simulated(service(1)), 3)
    assert dict(kept.tasks[0].stack.frames[0].locals)["log"] == "[0, 1]"


async def relay(left, done):
    """Each task starts the next, and fails with nobody to hear of it."""
    await asyncio.sleep(0)
    if left:
        asyncio.create_task(relay(left - 1, done))
        raise KeyError(left)
    done.set()


async def relays(length):
    asyncio.get_running_loop().set_exception_handler(lambda *_: None)
    asyncio.create_task(relay(length, done := asyncio.Event()))
    await done.wait()


@pytest.mark.parametrize("program", [service, relays])
def test_a_longer_run_leaves_no_more_objects(program):
    def objects(rounds):
        async def main():
            await program(rounds)
            gc.collect()
            counts.append(len(gc.get_objects()))

        latest(main(), keep=8)

    counts = []
    for rounds in 10, 10, 200:
        objects(rounds)
    assert counts[2] - counts[1] < 150


def test_an_early_error_and_an_early_mistake_outlast_their_steps():
    async def bad(delay):
        await asyncio.sleep(delay)
        raise KeyError(delay)

    async def main():
        with contextlib.suppress(KeyError):
            await asyncio.gather(bad(1), bad(2))
        asyncio.create_task(bad(3))
        asyncio.sleep(0)
        await service(12)

    with pytest.warns(RuntimeWarning):
        trace = latest(main(), keep=20)
    error, unawaited, dropped = troubles(trace)
    assert summary(trace).splitlines()[-2:] == [unawaited, dropped]
    assert error.endswith("raised KeyError: 3")
    assert unawaited.startswith("In an earlier step of `main`") and "never" in unawaited
    assert "nobody got `KeyError(2)`" in dropped


async def keeps(slots, release=False):
    await slots.acquire()
    if release:
        slots.release()


async def hoards(slots):
    await asyncio.wait_for(slots.acquire(), 5)
    await asyncio.sleep(99)


def test_the_takers_of_a_semaphore_are_named_and_those_that_gave_up_are_not():
    async def main():
        slots = asyncio.Semaphore(2)
        await asyncio.gather(keeps(slots, True), keeps(slots), keeps(slots, True))
        hoarder = asyncio.create_task(hoards(slots))
        await asyncio.sleep(1)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(keeps(slots), 1)
        press()
        async with asyncio.timeout(31):
            await slots.acquire()
        await hoarder

    trace = simulated(main())
    assert told(trace) == [
        "`main` (task 1) waits for semaphore `slots`",
        "a timeout ends its wait in 30.0 s",
        "`keeps` (task 3) acquired it, and ended without releasing it",
        "`hoards` (task 5) acquired it, and has not released it",
        "`hoards` (task 5) waits for the end of its sleep",
    ]
    assert trace.signal.waiting[0].takers[0].place.function == "keeps"
    assert trace.signal.waiting[0].takers[1].place.function == "hoards"
    assert payload(trace)["banners"][0]["step"] == len(trace.steps) - 2


def test_a_holder_whose_steps_are_forgotten_keeps_its_number():
    async def main():
        await asyncio.create_task(keeps(slots := asyncio.Semaphore()))
        await service(12)
        await slots.acquire()

    trace = latest(main(), keep=20)
    ((_, _, (_, holder)),) = deadlock(trace, Names(trace))
    assert ("keeps #2",) in holder


def test_a_place_that_is_handed_to_a_waiter_is_that_waiters():
    async def main():
        slots = asyncio.Semaphore()
        async with slots:
            waiter = asyncio.create_task(keeps(slots))
            await asyncio.sleep(1)
        await waiter
        await slots.acquire()

    assert (
        simulated(main())
        .problem.splitlines()[2]
        .endswith("`keeps` (task 2) acquired it, and ended without releasing it")
    )


def test_a_task_that_is_a_wait_for_round_the_programs_code_takes_for_itself():
    async def visit(slots):
        async with slots:
            await asyncio.sleep(1)

    async def main():
        slots = asyncio.Semaphore()
        await asyncio.gather(asyncio.wait_for(visit(slots), 5))
        await slots.acquire()
        await slots.acquire()

    assert [taker.task.id for taker in simulated(main()).deadlock[0].takers] == [1]


def test_no_holder_is_named_once_one_task_has_released_for_another():
    async def main():
        slots = asyncio.Semaphore(2)
        await asyncio.gather(keeps(slots), keeps(slots))
        slots.release()
        await slots.acquire()
        await slots.acquire()

    trace = simulated(main())
    assert trace.deadlock[0].takers is None
    assert "its holders are not known" in trace.problem


def test_a_long_clean_up_does_not_push_out_the_interrupt():
    async def main():
        try:
            press()
            await asyncio.sleep(5)
        finally:
            await service(20)

    trace = latest(main(), keep=20)
    assert (trace.earlier.steps, trace.signal.step) == (0, 1)
    assert (len(trace.steps), trace.halt.kind, trace.later > 100) == (
        21,
        "interrupt",
        True,
    )


def test_a_task_that_is_interrupted_in_its_step_is_running():
    def work():
        signal.raise_signal(signal.SIGINT)

    async def main():
        work()
        await asyncio.sleep(1)

    trace = simulated(main())
    assert told(trace) == ["`main` (task 1) is running"]
    assert trace.signal.place.function == "work"


def test_only_a_timeout_that_is_still_set_is_a_deadline():
    async def main():
        async with asyncio.timeout(10), asyncio.timeout(20) as inner:
            await asyncio.sleep(1)
            inner.reschedule(5)
            await asyncio.sleep(1)
        await asyncio.sleep(1)

    waits = (c.wait for step in simulated(main()).steps for c in step.changes)
    assert [wait.deadline for wait in waits if wait] == [10, 5, None]


total, SECRET = 0, "hunter2"


def add(amount):
    global total
    total += amount * bool(SECRET)


def test_a_global_is_shown_once_it_changes_and_a_constant_never(monkeypatch):
    monkeypatch.setitem(globals(), "total", 0)

    async def main():
        await asyncio.sleep(0)
        add(5)

    first, second = simulated(main()).steps
    (changed,) = second.resources
    assert (first.resources, changed.items) == ((), ("5", "0"))
    assert changed.name.endswith(".total")
