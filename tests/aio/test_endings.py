"""Who cancelled a task, who heard of its error, and the classic mistakes."""

import asyncio
import contextlib
import gc
import signal
import sys
import time
import warnings

import pytest
from asyncio_stories import remarks, simulated, story

from coro import aio
from coro.aio.running.recording import run_program
from coro.observe.builder import Builder
from coro.views import Stepper
from coro.views.sentences import sentences
from coro.views.stepper.payload import payload


async def slow():
    await asyncio.sleep(60)


async def bad(seconds=1):
    await asyncio.sleep(seconds)
    raise KeyError(seconds)


async def by_task():
    task = asyncio.create_task(slow())
    await asyncio.sleep(1)
    task.cancel()
    await asyncio.wait([task])


async def by_timeout():
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(1):
            await asyncio.gather(slow())


async def by_wait_for():
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(asyncio.create_task(slow()), 1)


async def by_group():
    with contextlib.suppress(ExceptionGroup):
        async with asyncio.TaskGroup() as group:
            group.create_task(slow())
            group.create_task(bad())


async def by_the_end():
    asyncio.create_task(slow())
    await asyncio.sleep(1)


async def by_callback():
    task = asyncio.create_task(slow())
    asyncio.get_running_loop().call_later(1, task.cancel)
    await asyncio.wait([task])


@pytest.mark.parametrize(
    ("main", "why"),
    [
        (by_task, "`by_task` cancelled it"),
        (by_timeout, "a timeout ran out"),
        (by_wait_for, "a timeout ran out"),
        (by_group, "`bad` failed in its TaskGroup"),
        (by_the_end, "`asyncio.run` cancels the tasks that are left at its end"),
        (by_callback, "a callback cancelled it"),
    ],
)
def test_a_cancellation_says_who_asked_for_it(main, why):
    trace = simulated(main())
    assert f"`CancelledError()` was raised inside `slow`, because {why}." in story(
        trace
    )
    assert trace.outcome == "finished"


def test_a_task_that_awaits_a_cancelled_one_is_told_so():
    async def main():
        task = asyncio.create_task(slow())
        task.cancel()
        await task

    trace = simulated(main())
    assert "inside `main`, because `slow`, which it awaited, was cancelled" in story(
        trace
    )
    assert trace.problem == "`main` (task 1) raised CancelledError"


async def awaits():
    with contextlib.suppress(KeyError):
        await asyncio.create_task(bad())


async def awaits_late():
    task = asyncio.create_task(bad())
    await asyncio.sleep(2)
    with contextlib.suppress(KeyError):
        await task


async def gathers():
    with contextlib.suppress(KeyError):
        await asyncio.gather(bad())


async def groups():
    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(bad())
    except* KeyError:
        pass


async def collects():
    await asyncio.gather(bad(), return_exceptions=True)


async def asks():
    [task], _ = await asyncio.wait([asyncio.create_task(bad())])
    task.exception()


@pytest.mark.parametrize("main", [awaits, awaits_late, gathers, groups])
def test_an_error_that_is_caught_is_no_failure_and_says_who_caught_it(main):
    trace = simulated(main())
    [(step, _)] = remarks(trace, "caught")
    assert (trace.outcome, trace.steps[step - 1].task) == ("finished", 1)
    assert "It caught `KeyError(1)` from `bad`." in story(trace)
    assert payload(trace)["banners"] == []


@pytest.mark.parametrize("main", [collects, asks])
def test_an_error_that_is_handed_over_as_a_value_is_no_failure(main):
    trace = simulated(main())
    assert trace.outcome == "finished"
    assert "It received the error of `bad`." in story(trace)


def test_an_error_that_passes_through_fails_only_the_last_task():
    async def middle():
        try:
            await asyncio.create_task(bad())
        finally:
            await asyncio.sleep(1)

    async def main():
        await asyncio.create_task(middle())

    trace = simulated(main())
    assert trace.problem == "`main` (task 1) raised KeyError: 1"
    assert not remarks(trace, "caught")
    assert [r.tasks[0].name for _, r in remarks(trace, "received")] == ["bad", "middle"]


@pytest.mark.parametrize("keep", [True, False])
def test_an_error_that_reaches_nobody_fails_the_run(keep):
    kept = []

    async def main():
        kept.append(asyncio.create_task(bad()))
        kept[:] = kept * keep
        await asyncio.sleep(2)

    trace = simulated(main())
    assert trace.problem == "`bad` (task 2) raised KeyError: 1"
    assert "in bad" in trace.steps[trace.failures[0].step - 1].traceback


def test_an_error_in_a_callback_fails_the_run():
    async def main():
        asyncio.get_running_loop().call_soon(lambda: 1 / 0)
        await asyncio.sleep(1)

    assert "code outside any task raised ZeroDivisionError" in simulated(main()).problem


def test_an_error_that_gather_drops_is_pointed_out():
    async def main():
        with contextlib.suppress(KeyError):
            await asyncio.gather(bad(1), bad(2))
        await asyncio.sleep(5)

    assert "nobody got `KeyError(2)` from `bad #3`" in story(simulated(main()))


def test_the_classic_mistakes_are_pointed_out_at_their_steps():
    async def main():
        await asyncio.sleep(0)
        time.sleep(0.15)
        await asyncio.sleep(0)
        slow()
        await asyncio.sleep(0)
        asyncio.create_task(slow(), name="mail")

    with pytest.warns(RuntimeWarning, match="never awaited") as warned:
        trace = aio.record(main())
    assert warned[0].filename == __file__
    assert 2 in [step for step, _ in remarks(trace, "blocking")]
    assert [(step, r.name) for step, r in remarks(trace, "unawaited")] == [(3, "slow")]
    assert [(s, r.tasks[0].name) for s, r in remarks(trace, "abandoned")] == [
        (4, "mail")
    ]
    assert [banner["kind"] for banner in payload(trace)["banners"]] == ["mistake"] * 3
    assert "never awaited" in repr(Stepper(trace))


def test_a_task_that_main_has_cancelled_is_not_called_abandoned():
    async def main():
        asyncio.create_task(slow()).cancel()

    assert not remarks(simulated(main()), "abandoned")


async def endless(log):
    try:
        while True:
            await asyncio.sleep(0)
    finally:
        await asyncio.sleep(0.01)
        log.append("cleaned up")


async def stubborn(log):
    while True:
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.sleep(0)


async def stuck(log):
    try:
        await asyncio.Future()
    finally:
        try:
            await asyncio.Future()
        finally:
            log.append("cleaned up")


async def flood(log):
    while True:
        print("x" * 100)


async def interrupted(log):
    asyncio.get_running_loop().call_soon(signal.raise_signal, signal.SIGINT)
    await endless(log)


async def quits(log):
    sys.exit(3)


def patched():
    classes = asyncio.Lock, asyncio.Queue, asyncio.Event, asyncio.Condition
    return (
        [dict(vars(each)) for each in classes],
        vars(warnings)["_warn_unawaited_coroutine"],
        [sys.stdout.write, sys.stderr.write, sys.gettrace(), list(gc.callbacks)],
        gc.get_threshold(),
        signal.getsignal(signal.SIGINT),
    )


@pytest.mark.parametrize("inside_a_loop", [False, True])
@pytest.mark.parametrize(
    ("main", "problem", "cleans_up"),
    [
        (endless, "still running at the limit of 50 steps", True),
        (stubborn, "still running at the limit of 50 steps", False),
        (stuck, "no task can ever run again", True),
        (flood, "printed over 1,000,000 characters and never yielded", False),
        (interrupted, "it was interrupted", True),
        (quits, "`quits` (task 1) called `sys.exit`", False),
    ],
)
def test_a_run_that_is_cut_short_keeps_its_trace_and_leaves_nothing_behind(
    main, problem, cleans_up, inside_a_loop
):
    log, seen = [], []

    async def program():
        seen.append(asyncio.current_task())
        await main(log)

    def run():
        before = patched()
        coroutine = program()
        coroutine.__name__ = main.__name__
        trace = aio.record(coroutine, max_steps=50)
        assert patched() == before
        return trace

    async def cell():
        trace = run()
        await asyncio.create_task(asyncio.sleep(0))
        return trace

    loop = asyncio.new_event_loop()
    with contextlib.closing(loop):
        trace = loop.run_until_complete(cell()) if inside_a_loop else run()
    assert problem in trace.problem
    assert log == ["cleaned up"] * cleans_up
    assert seen[0].done() and seen[0].get_loop().is_closed()
    assert Stepper(trace, index=99).index == len(trace.steps) > 0


def test_an_interrupt_while_the_patches_come_off_leaves_none(monkeypatch):
    before, set_threshold = patched(), gc.set_threshold

    def interrupted(*thresholds):
        if thresholds == gc_before:
            signal.raise_signal(signal.SIGINT)
        set_threshold(*thresholds)

    gc_before = gc.get_threshold()
    monkeypatch.setattr(gc, "set_threshold", interrupted)
    with contextlib.suppress(KeyboardInterrupt):
        simulated(slow())
    assert patched() == before


def test_an_interrupt_stops_a_recording_in_a_cell_that_awaits():
    def handle_sigint(*_):
        """The kernel's own only tells the kernel's loop."""

    handle_sigint.__module__ = "ipykernel.ipkernel"
    old = signal.signal(signal.SIGINT, handle_sigint)
    try:
        assert aio.record(interrupted([])).halt.kind == "interrupt"
        assert signal.getsignal(signal.SIGINT) is handle_sigint
    finally:
        signal.signal(signal.SIGINT, old)


def test_a_run_that_ends_on_its_last_allowed_step_is_finished():
    assert simulated(slow(), max_steps=2).outcome == "finished"
    assert simulated(slow(), max_steps=1).outcome == "stopped"


def test_an_error_of_the_runner_is_not_blamed_on_the_main_task():
    async def main():
        asyncio.get_running_loop().stop()
        await slow()

    (failure,) = aio.record(main()).failures
    assert (failure.task, failure.error[:12]) == (None, "RuntimeError")


def test_in_debug_mode_a_forgotten_await_is_warned_of_as_in_a_plain_run():
    async def main():
        slow()

    def program():
        asyncio.run(main(), debug=True)

    with pytest.warns(RuntimeWarning) as heard:
        program()
        run_program(program)
    plain, recorded = ((w.filename, w.lineno, str(w.message)[-60:]) for w in heard)
    assert recorded == plain


@pytest.mark.parametrize("moment", ["begin", "finish", "trace"])
def test_an_interrupt_inside_the_recorder_leaves_a_whole_trace(moment, monkeypatch):
    original = getattr(Builder, moment)

    def interrupted(self, *arguments, **options):
        result = original(self, *arguments, **options)
        if self.steps >= 2:
            signal.raise_signal(signal.SIGINT)
        return result

    async def main():
        await asyncio.gather(asyncio.sleep(0), asyncio.sleep(0))

    def program():
        with contextlib.closing(asyncio.new_event_loop()) as loop:
            task = loop.create_task(main())
            while not task.done():
                with contextlib.suppress(KeyboardInterrupt):
                    loop.run_until_complete(task)

    whole = run_program(program).trace
    monkeypatch.setattr(Builder, moment, interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        trace = run_program(program).trace
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert sentences(trace) == sentences(whole)


async def catches_its_timeout():
    async def limited():
        async with asyncio.timeout(1):
            try:
                await slow()
            finally:
                await asyncio.sleep(1)

    try:
        try:
            await limited()
        finally:
            await asyncio.sleep(1)
    except TimeoutError:
        pass


def test_a_caught_timeout_is_told_once_in_the_step_that_raised_it():
    trace = simulated(catches_its_timeout())
    [(step, _)] = remarks(trace, "timeout")
    assert trace.steps[step - 1].start == 2
    assert story(trace).count("The timeout raised `TimeoutError` in it.") == 1


def test_each_timeout_of_wait_for_is_told():
    async def main():
        for _ in range(3):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(slow(), 1)

    assert len(remarks(simulated(main()), "timeout")) == 3


def test_a_timeout_error_from_elsewhere_is_not_told_as_the_tasks_own_timeout():
    async def limited():
        async with asyncio.timeout(1):
            await slow()

    async def main():
        with contextlib.suppress(TimeoutError):
            await asyncio.create_task(limited())
        with contextlib.suppress(TimeoutError):
            raise TimeoutError

    trace = simulated(main())
    assert remarks(trace, "timeout") == []
    assert "It caught `TimeoutError()` from `limited`." in story(trace)
