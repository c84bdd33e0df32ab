import asyncio
import inspect
import sys
from collections import deque

import pytest
from small_tasks import failer, idler

from coro.observe import Recorder
from coro.observe.queues import apply_splices


class SysCall:
    def __init__(self, action):
        self._action = action


class Job:
    def __init__(self, coroutine):
        self.coroutine = coroutine


def run(ready):
    """A learner's loop. A call that answers "block" leaves its caller out."""
    while ready:
        job = ready.popleft()
        try:
            call = next(job.coroutine)
        except StopIteration:
            print("ended")
            continue
        if call is None or call._action() != "block":
            ready.append(job)


def recorded(*generators):
    ready = deque()
    with Recorder(ready=lambda: ready) as recorder:
        ready.extend(Job(recorder.watch(each(ready, recorder))) for each in generators)
        run(ready)
    return recorder.trace


def queues(trace):
    queue = list(trace.initial_queue)
    return [list(queue)] + [
        apply_splices(queue, s.queue) or list(queue) for s in trace.steps
    ]


def plain(ready, recorder):
    return idler(2)


def test_the_queue_is_sampled_and_prints_between_steps_are_kept(capsys):
    trace = recorded(plain, lambda *_: idler(0))
    assert queues(trace) == [[1, 2], [2, 1], [1], [1], []]
    assert [step.printed_after for step in trace.steps] == [
        "",
        "ended\n",
        "",
        "ended\n",
    ]
    assert capsys.readouterr().out == trace.output == "ended\nended\n"
    assert trace.outcome == "finished"


def test_a_forked_task_has_a_parent():
    def parent(ready, recorder):
        yield SysCall(lambda: ready.append(Job(recorder.watch(idler(0), "child"))))

    trace = recorded(parent)
    assert [(task.name, task.parent) for task in trace.tasks][1] == ("child", 1)
    assert (trace.steps[0].forked, queues(trace)[1]) == ((2,), [2, 1])


@pytest.mark.parametrize("how", ["close", "drop", "forget"])
def test_a_task_that_is_closed_or_dropped_has_an_ending(how):
    kept = []

    def killer(ready, recorder):
        def remove():
            victim = ready.pop()
            if how != "drop":
                kept.append(victim)
            if how == "close":
                victim.coroutine.close()

        yield SysCall(remove)

    trace = recorded(killer, plain)
    assert (trace.order, trace.outcome) == ([1, 1], "finished")
    assert trace.steps[0].killed == (2,)
    assert {c.task: c.state for c in trace.steps[0].changes} == {
        1: "ready",
        2: "killed",
    }


def test_a_task_left_out_of_the_queue_is_blocked():
    kept = []

    def waiter(ready, recorder):
        kept.append(ready)
        yield SysCall(lambda: "block")

    ready = deque()
    with Recorder(ready=lambda: ready) as recorder:
        job = Job(recorder.watch(waiter(ready, recorder)))
        ready.append(job)
        run(ready)
    del job
    assert recorder.trace.steps[0].changes[-1].state == "blocked"
    assert recorder.trace.outcome == "deadlock"


def test_without_ready_the_queue_is_hidden_and_never_guessed():
    recorder = Recorder()
    watched = recorder.watch(idler(1))
    next(watched)
    trace = recorder.trace
    assert (trace.queue, trace.steps[0].changes[0].state) == ("hidden", "paused")
    assert repr(trace).startswith("<Trace stopped: `idler` (task 1) had not ended")


@pytest.mark.parametrize("ready", [lambda: 1 / 0, lambda: [1, 2]])
def test_a_queue_that_cannot_be_read_is_hidden_and_the_program_goes_on(ready):
    recorder = Recorder(ready=ready)
    watched = [recorder.watch(idler(2)) for _ in range(2)]
    assert [list(each) for each in watched] == [[None, None]] * 2
    assert recorder.trace.queue == "hidden"
    assert "The ready queue is hidden" in recorder.trace.notes[0]


def test_an_unwatched_task_in_the_queue_is_left_out():
    ready = deque()
    with Recorder(ready=lambda: ready) as recorder:
        ready.extend([Job(recorder.watch(idler(1))), Job(idler(4))])
        run(ready)
    assert (recorder.trace.queue, queues(recorder.trace)) == ("ordered", [[1], [1], []])


def test_a_queue_that_is_not_in_the_order_of_running_is_not_shown_as_if_it_were():
    class Pile(list):
        popleft = list.pop

    ready = Pile()
    with Recorder(ready=lambda: ready) as recorder:
        ready.extend(Job(recorder.watch(idler(1))) for _ in range(3))
        run(ready)
    assert recorder.trace.queue == "unordered"


def test_a_stand_in_behaves_as_its_generator_does():
    def echo():
        try:
            while True:
                try:
                    print((yield "ready"))
                except KeyError:
                    print("caught")
        finally:
            print("closed")

    stdout, recorder = sys.stdout, Recorder()
    watched = recorder.watch(echo())
    assert inspect.isgenerator(watched)
    with pytest.raises(TypeError, match="just-started"):
        watched.send("too soon")
    assert [next(watched), watched.send(1), watched.throw(KeyError)] == ["ready"] * 3
    assert inspect.getgeneratorstate(watched) == "GEN_SUSPENDED"
    watched.close()
    assert next(watched, "ended") == "ended"
    assert [(step.way, step.printed) for step in recorder.trace.steps] == [
        ("start", ""),
        ("send", "1\n"),
        ("throw", "caught\n"),
        ("close", "closed\n"),
    ]
    assert sys.stdout is stdout


def test_an_error_reaches_the_driver_and_the_trace():
    recorder = Recorder()
    with pytest.raises(KeyError):
        next(recorder.watch(failer(KeyError("jam"))))
    assert recorder.trace.outcome == "failed"


def test_past_the_limit_the_program_goes_on_unrecorded(capsys):
    def counter():
        for n in range(4):
            print(n)
            yield n

    with Recorder(max_steps=2) as recorder:
        assert list(recorder.watch(counter())) == [0, 1, 2, 3]
    trace = recorder.trace
    assert (trace.output, trace.outcome) == ("0\n1\n", "stopped")
    assert capsys.readouterr().out == "0\n1\n2\n3\n"


def test_in_a_pipeline_control_passes_up_and_down():
    def doubled(numbers):
        for n in numbers:
            yield 2 * n

    recorder = Recorder()
    numbers = recorder.watch((n for n in [5]), "numbers")
    assert list(recorder.watch(doubled(numbers))) == [10]
    trace = recorder.trace
    assert [(step.task, step.stop, step.value) for step in trace.steps[:3]] == [
        (2, "resume", "numbers"),
        (1, "yield", "5"),
        (2, "yield", "10"),
    ]
    assert {source.function for source in trace.sources} == {"<genexpr>", "doubled"}
    assert trace.outcome == "finished"


def test_a_trampolines_list_is_the_stack():
    def trampoline(current):
        callers = []
        while True:
            yielded = next(current, "ended")
            if inspect.isgenerator(yielded):
                callers.append(current)
                current = yielded
            elif yielded is None:
                yield
            elif callers:
                current = callers.pop()
            else:
                return

    def parent():
        yield
        yield idler(1)
        yield

    recorder = Recorder()
    list(recorder.watch(trampoline(parent()), stack="callers"))
    assert [step.stack.depth for step in recorder.trace.steps] == [1, 2, 1, 0]
    assert recorder.trace.tasks[0].name == "parent"
    with pytest.raises(ValueError, match="no local variable called 'stack'"):
        recorder.watch(trampoline(parent()), stack="stack")


def test_it_watches_real_asyncio_tasks():
    async def download(seconds):
        await asyncio.sleep(seconds)
        return seconds

    async def main():
        slow = asyncio.create_task(recorder.watch(download(60)))
        quick = asyncio.create_task(recorder.watch(download(0.01)))
        result = await quick
        slow.cancel()
        await asyncio.wait([slow])
        return result, await recorder.watch(download(0)), slow.cancelled()

    recorder = Recorder()
    assert asyncio.run(main()) == (0.01, 0, True)
    trace = recorder.trace
    assert [(step.task, step.changes[0].state) for step in trace.steps] == [
        (1, "blocked"),
        (2, "blocked"),
        (2, "done"),
        (1, "killed"),
        (3, "paused"),
        (3, "done"),
    ]
    assert [source.function for source in trace.sources] == ["download"]


def test_ready_must_be_a_function():
    with pytest.raises(TypeError, match="ready=lambda: scheduler.ready"):
        Recorder(ready=deque())
