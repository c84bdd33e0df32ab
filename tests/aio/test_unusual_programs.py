"""Programs that use asyncio's rarer corners, and a recorder that breaks down."""

import asyncio
import contextlib
import dataclasses
import gc
import itertools
import logging
import multiprocessing
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import Mock

import pytest
from asyncio_stories import remarks, simulated, story, waits

from coro import aio
from coro.aio.following import deadlocks, steps
from coro.views.stepper.payload import payload


async def bad():
    await asyncio.sleep(0)
    raise KeyError(1)


def last_pane(trace):
    return [each for step in trace.steps for each in step.resources][-1]


@dataclasses.dataclass
class Door(asyncio.Lock):
    """It has an `__eq__`, and so no hash."""

    def __post_init__(self):
        super().__init__()


class Pile(asyncio.Queue):
    def _init(self, maxsize):
        self.items = []
        self._put, self._get = self.items.append, self.items.pop

    def empty(self):
        return not self.items


class Promise:
    """Acts as a future, and is none."""

    _asyncio_future_blocking = True

    def get_loop(self):
        return asyncio.get_running_loop()

    def add_done_callback(self, callback, context):
        self.get_loop().call_later(1, callback, self)

    def result(self):
        pass

    def __await__(self):
        yield self


def test_the_programs_own_kinds_of_lock_queue_and_future_work():
    async def main():
        door, pile = Door(), Pile()
        async with door:
            await pile.put("plate")
            await Promise()
            print(await pile.get())

    trace = simulated(main())
    assert (trace.outcome, trace.output) == ("finished", "plate\n")
    assert [(r.name, r.owner) for r in trace.steps[0].resources] == [("door #1", 1)]


async def in_a_future():
    asyncio.Future().set_exception(KeyError(1))


async def in_a_gather():
    asyncio.gather(bad())
    await asyncio.sleep(1)


async def in_clean_up():
    async def worker():
        try:
            await asyncio.sleep(9)
        finally:
            raise KeyError(1)

    asyncio.create_task(worker())
    await asyncio.sleep(1)


async def in_a_protocol():
    class Broken(asyncio.Protocol):
        def data_received(self, data):
            raise KeyError(1)

        def connection_lost(self, error):
            closed.set()

    ours, theirs = socket.socketpair()
    with theirs:
        closed = asyncio.Event()
        await asyncio.get_running_loop().create_connection(Broken, sock=ours)
        theirs.send(b"hello")
        await closed.wait()


@pytest.mark.parametrize(
    ("main", "who"),
    [
        (in_a_future, "code outside any task"),
        (in_a_gather, "`bad` (task 2)"),
        (in_clean_up, "`worker` (task 2)"),
        (in_a_protocol, "code outside any task"),
    ],
)
def test_an_error_that_asyncio_can_only_log_fails_the_run(main, who):
    assert simulated(main()).problem == f"{who} raised KeyError: 1"


def test_an_error_that_is_on_its_way_at_the_limit_is_no_failure():
    async def careful():
        with contextlib.suppress(KeyError):
            await asyncio.create_task(bad())

    async def main():
        await asyncio.gather(careful(), careful())

    assert {simulated(main(), max_steps=n).outcome for n in range(1, 10)} == {"stopped"}


def test_one_error_that_fails_several_tasks_is_not_called_dropped():
    async def main():
        async def reader():
            await shared

        shared = asyncio.create_task(bad())
        await asyncio.gather(reader(), reader(), return_exceptions=True)

    assert not remarks(simulated(main()), "dropped")


@pytest.mark.skipif(sys.platform == "win32", reason="its loop has no `add_reader`")
def test_a_gather_that_a_pipe_will_complete_is_no_deadlock():
    async def main(pipe):
        reply, loop = asyncio.Future(), asyncio.get_running_loop()
        loop.add_reader(pipe, lambda: loop.remove_reader(pipe) and reply.set_result(1))
        await asyncio.gather(asyncio.sleep(0), reply)

    command = [sys.executable, "-c", "import time; time.sleep(0.2)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert aio.record(main(process.stdout)).outcome == "finished"


@pytest.mark.skipif(sys.platform == "win32", reason="it has no `kill`")
@pytest.mark.parametrize("name", ["USR1", "INT"])
def test_a_wait_for_a_signal_is_no_deadlock(name):
    rung, loops, number = asyncio.Event(), [], signal.Signals[f"SIG{name}"]

    async def main():
        loops.append(asyncio.get_running_loop())
        with subprocess.Popen(["sh", "-c", f"sleep 0.2; kill -{name} $PPID"]):
            await rung.wait()

    old = signal.signal(number, lambda *_: loops[0].call_soon_threadsafe(rung.set))
    try:
        assert aio.record(main()).outcome == "finished"
    finally:
        signal.signal(number, old)


def test_an_exit_in_a_callback_stops_the_run():
    async def main():
        asyncio.get_running_loop().call_soon(sys.exit)
        await asyncio.sleep(1)

    assert simulated(main()).problem == "a callback called `sys.exit`"


def test_a_job_in_a_process_pool_is_not_called_a_thread():
    async def main():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            await asyncio.get_running_loop().run_in_executor(pool, pow, 2, 3)

    assert waits(aio.record(main())) == ["a process"]


@pytest.mark.skipif(sys.version_info < (3, 12), reason="eager tasks are new in 3.12")
def test_the_lock_of_an_eager_task_is_not_given_to_its_parent():
    async def worker(door):
        async with door:
            await asyncio.sleep(1)

    async def main():
        asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)
        door = asyncio.Lock()
        asyncio.create_task(worker(door))
        await asyncio.create_task(worker(door))

    assert not remarks(simulated(main()), "circle")


def test_a_task_that_wants_its_own_lock_is_named_as_the_holder():
    async def main():
        door = asyncio.Lock()
        async with door, door:
            pass

    assert "lock `door`, held by `main`" in simulated(main()).problem


def test_a_conditions_lock_keeps_its_own_name_and_a_barriers_is_not_shown():
    async def main():
        door = asyncio.Lock()
        news = asyncio.Condition(door)
        await asyncio.Barrier(1).wait()
        async with news:
            await asyncio.sleep(0)

    assert [each.name for each in simulated(main()).steps[0].resources] == ["door #2"]


def test_the_lock_of_a_condition_that_was_made_earlier_has_its_latest_holder():
    news = asyncio.Condition()

    async def reader():
        async with news:
            await asyncio.sleep(0)

    async def main():
        await asyncio.create_task(reader())
        await asyncio.create_task(reader())

    panes = [each for step in simulated(main()).steps for each in step.resources]
    assert [each.owner for each in panes] == [2, None, 3, None]


def test_a_priority_queue_is_shown_in_the_order_of_leaving():
    async def main():
        jobs = asyncio.PriorityQueue()
        for priority in 5, 3, 4, 1, 2:
            jobs.put_nowait((priority, object()))

    assert [item[1] for item in last_pane(simulated(main())).items] == list("12345")


def test_cancellations_are_told_as_they_were():
    async def quitter():
        asyncio.current_task().cancel()

    async def main():
        sleeper = asyncio.create_task(asyncio.sleep(0.01))
        await asyncio.wait([asyncio.create_task(quitter())])
        sleeper.cancel("too slow")
        await asyncio.wait([sleeper, asyncio.tasks._PyTask(asyncio.sleep(0))])
        asyncio.create_task(asyncio.sleep(0.01))
        await asyncio.tasks._PyTask(asyncio.sleep(0))

    trace = simulated(main())
    assert "`quitter` started. It cancelled itself. Then it ended." in story(trace)
    assert "`CancelledError('too slow')` was raised" in story(trace)
    assert "woke" not in story(trace)
    assert waits(trace)[-1] == "`sleep` (task 6)"


def test_debug_mode_names_a_slow_task_and_not_the_recorder(caplog):
    async def main():
        loop = asyncio.get_running_loop()
        loop.set_debug(True)
        loop.slow_callback_duration = 0.001
        await asyncio.sleep(0)
        time.sleep(0.002)

    with caplog.at_level(logging.WARNING):
        aio.record(main())
    assert "Executing <Task finished" in caplog.text


def test_the_search_for_a_circle_does_not_walk_each_long_chain(monkeypatch):
    async def link(ahead):
        await ahead

    async def main():
        task = asyncio.sleep(1)
        for _ in range(400):
            task = asyncio.create_task(link(task))
        await task

    spy = Mock(wraps=deadlocks.stuck)
    monkeypatch.setattr(deadlocks, "stuck", spy)
    assert simulated(main()).outcome == "finished"
    assert spy.call_count < 400 * 40


class Slotted:
    __slots__ = ()

    def write(self, text):
        return len(text)


@pytest.mark.parametrize("stream", [Slotted(), None])
def test_prints_are_heard_whatever_the_stream(stream):
    async def main():
        print("hello")

    with contextlib.redirect_stdout(stream):
        assert aio.record(main()).output == "hello\n"
        assert sys.stdout is stream


def test_a_second_thread_is_refused_while_one_records():
    async def main():
        await asyncio.to_thread(aio.record, asyncio.sleep(0))

    assert "RuntimeError: Another thread is recording" in aio.record(main()).problem


async def workshop(log):
    async def worker(name):
        async with door:
            await asyncio.sleep(1)
            log.append(name)
            print(name)

    door = asyncio.Lock()
    await asyncio.gather(worker("a"), worker("b"), bad(), return_exceptions=True)


def broken_runs(monkeypatch, error):
    """A run for each call of a few of the recorder's parts, in which that one fails."""
    parts = [
        (steps, "chain"),
        (steps, "what_goes_in"),
        (steps, "circle_through"),
        (steps.Builder, "finish"),
        (steps.StepWriter, "queued"),
    ]
    for owner, name in parts:
        original = getattr(owner, name)
        for number in itertools.count():
            calls, log = itertools.count(-number), []

            def broken(*arguments, calls=calls, original=original):
                if next(calls) == 0:
                    raise error
                return original(*arguments)

            with monkeypatch.context() as patch:
                patch.setattr(owner, name, broken)
                trace = simulated(workshop(log))
            if next(calls) <= 0:
                assert number > 0
                break
            assert len(payload(trace)["moments"]["rows"]) == len(trace.steps) + 1
            assert not trace.deadlock
            yield trace, log


def test_a_fault_of_the_recorder_is_its_own_and_the_program_goes_on(
    monkeypatch, capsys
):
    for trace, log in broken_runs(monkeypatch, ZeroDivisionError):
        assert trace.problem.startswith("the recorder itself failed, with `Zero")
        assert log == ["a", "b"]
        assert trace.output + capsys.readouterr().out == "a\nb\n"


# As in a plain run, an interrupt inside asyncio's own calls can strand a task.
@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_an_interrupt_in_the_recorders_own_work_leaves_a_trace(monkeypatch):
    for trace, _ in broken_runs(monkeypatch, KeyboardInterrupt):
        assert (trace.outcome, trace.halt.kind) == ("stopped", "interrupt")
    gc.collect()
