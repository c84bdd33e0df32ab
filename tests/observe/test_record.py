import pickle
import sys

import pytest
from small_tasks import asker, failer, idler, scheduler_with

from coro import (
    Channel,
    Lifo,
    Lock,
    Priority,
    RoundRobin,
    Shuffle,
    fork,
    getpid,
    kill,
    sleep,
    stacked,
    timeout,
    wait,
)
from coro.observe import as_trace, record


def printer(name, pages):
    for page in range(pages):
        print(name, page)
        yield page
    return "all done"


def trace_of(*coroutines, **options):
    return record(scheduler_with(*coroutines, **options))


def source_line(trace, source, line):
    found = trace.sources[source]
    return found.lines[line - found.first_line].strip()


def names(trace, stack):
    return [trace.sources[frame.source].function for frame in stack.frames]


def test_prints_go_into_the_trace_and_not_to_the_screen(capsys):
    trace = trace_of(printer("a", 2), printer("b", 1), on_yield=lambda _, v: print(v))
    assert trace.order == [1, 2, 1, 2, 1]
    assert trace.output == "a 0\n0\nb 0\n0\na 1\n1\n"
    assert repr(trace) == "<Trace finished: 5 steps, 2 tasks>"
    assert capsys.readouterr().out == ""


def test_a_trace_is_plain_immutable_data():
    trace = trace_of(printer("a", 2))
    assert pickle.loads(pickle.dumps(trace)) == trace == trace_of(printer("a", 2))
    assert hash(trace) == hash(trace_of(printer("a", 2)))
    with pytest.raises(AttributeError):
        trace.steps[0].task = 2


def test_a_step_holds_what_went_in_and_came_out():
    def parent():
        child = yield fork(sleep(9))
        yield kill(child)
        yield "plain"
        return 7

    steps = trace_of(parent()).steps
    assert [(s.task, s.way, s.sent, s.stop, s.value) for s in steps] == [
        (1, "start", "", "call", "fork(sleep(...))"),
        (2, "start", "", "call", "sleep(9)"),
        (1, "send", "<Task 2 sleep>", "call", "kill(<Task 2 sleep>)"),
        (2, "throw", "Cancelled()", "raise", "Cancelled()"),
        (1, "send", "True", "yield", "'plain'"),
        (1, "send", "None", "return", "7"),
    ]
    assert (steps[0].forked, steps[2].killed) == ((2,), (2,))
    assert steps[1].changes[0].until == 9


def test_a_step_holds_the_lines_it_ran_and_the_locals_of_that_moment():
    def collector():
        seen = []
        for n in range(2):
            seen.append(n)
            yield

    trace = trace_of(collector())
    first, second, _ = trace.steps
    assert [source_line(trace, *line) for line in second.lines] == [
        "for n in range(2):",
        "seen.append(n)",
        "yield",
    ]
    assert first.stack.frames[0].locals == (("seen", "[0]"), ("n", "0"))
    assert second.stack.frames[0].locals == (("seen", "[0, 1]"), ("n", "1"))
    assert sys.gettrace() is None


def test_the_rest_of_a_line_that_yielded_counts_as_run():
    def task():
        yield
        me = yield getpid()
        return me

    trace = trace_of(task())
    assert [[source_line(trace, *at) for at in s.lines] for s in trace.steps] == [
        ["yield"],
        ["me = yield getpid()"],
        ["me = yield getpid()", "return me"],
    ]


def test_an_exception_that_a_caller_catches_leaves_a_mark():
    def catcher():
        try:
            raise KeyError("its own")
        except KeyError:
            yield
        yield from asker(failer(KeyError("jam")))

    assert [s.escaped for s in trace_of(catcher()).steps] == ["", "KeyError('jam')"]


def test_a_debugger_keeps_its_trace_function():
    def debugger(frame, event, argument):
        calls.append(frame.f_code.co_name)

    calls = []
    sys.settrace(debugger)
    try:
        trace = trace_of(idler(2))
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(None)
    assert (calls.count("idler"), trace.order) == (3, [1, 1, 1])


def inner():
    yield getpid()


def by_yield_from():
    yield from inner()


def by_timeout():
    yield from timeout(5, inner())


def by_trampoline():
    yield inner()


async def by_await():
    await stacked(inner())


@pytest.mark.parametrize(
    "make", [by_yield_from, by_timeout, by_await, lambda: stacked(by_trampoline())]
)
def test_the_stack_shows_the_programs_frames_however_they_nest(make):
    trace = trace_of(make())
    step = trace.steps[0]
    assert names(trace, step.stack) == [trace.tasks[0].name, "inner"]
    assert (step.stack.depth, step.value) == (2, "getpid()")


def test_a_very_deep_stack_keeps_its_ends_and_its_depth():
    def descend(depth):
        yield descend(depth - 1) if depth else None

    stack = trace_of(stacked(descend(5000))).steps[0].stack
    depths = [int(dict(frame.locals)["depth"]) for frame in stack.frames]
    assert (stack.depth, depths) == (5001, [5000, *range(10, -1, -1)])


def test_an_error_is_kept_and_told_first_and_not_raised_later():
    scheduler = scheduler_with(failer(ValueError("jam")), idler(1))
    trace = record(scheduler)
    assert repr(trace).startswith("<Trace failed: `failer` (task 1) raised ValueError")
    assert 'File "small_tasks.py"' in trace.steps[0].traceback
    assert "scheduler" not in trace.steps[0].traceback
    scheduler.run()


def test_an_error_that_a_waiter_handles_is_no_failure_of_the_run():
    assert trace_of(asker(wait(2)), failer(KeyError())).outcome == "finished"


def test_a_deadlock_is_kept():
    trace = trace_of(wait(2), wait(1))
    assert trace.outcome == "deadlock"
    assert "(task 2) waits for `wait` (task 1)" in trace.problem


def test_an_endless_task_is_stopped_and_can_be_recorded_further():
    scheduler = scheduler_with(printer("a", 10**9))
    trace = record(scheduler, max_steps=3)
    assert (trace.outcome, len(trace.steps)) == ("stopped", 3)
    assert "max_steps" in repr(trace)
    further = record(scheduler, max_steps=1)
    assert (further.output, further.steps[0].way) == ("a 3\n", "send")


def test_a_run_that_ends_on_its_last_allowed_step_is_finished():
    assert record(scheduler_with(idler(2)), max_steps=3).outcome == "finished"
    assert as_trace(idler(2), max_steps=3).outcome == "finished"


def test_a_sleeper_that_wakes_while_all_is_idle_does_so_before_the_step():
    woken = trace_of(sleep(10)).steps[1]
    assert [(c.task, c.state, c.time) for c in woken.before] == [(1, "ready", 10)]


def test_locks_and_channels_are_followed_through_plain_calls():
    def task(lock, channel):
        yield from lock.acquire()
        lock.release()
        yield from channel.put("a")
        channel.close()

    steps = trace_of(task(Lock("door"), Channel(2, "jobs"))).steps
    assert [
        [(r.name, r.owner, r.items, r.closed) for r in s.resources] for s in steps
    ] == [
        [("door", 1, (), False)],
        [("door", None, (), False), ("jobs", None, ("'a'",), False)],
        [("jobs", None, ("'a'",), True)],
    ]


def test_a_policy_with_no_order_is_not_given_one():
    assert trace_of(idler(1), idler(1), policy=Shuffle(1)).queue == "unordered"


@pytest.mark.parametrize("policy", [RoundRobin, Lifo, Priority])
def test_a_trace_grows_with_steps_plus_tasks(policy):
    def size(tasks):
        trace = trace_of(*(idler(2000 // tasks) for _ in range(tasks)), policy=policy())
        return len(pickle.dumps(trace)) / len(trace.steps)

    assert size(200) < 1.5 * size(4)


def test_too_many_tasks_are_refused():
    with pytest.raises(ValueError, match="10,000 tasks at most"):
        trace_of(*(idler(0) for _ in range(10_001)))


def test_what_is_used_up_or_foreign_gets_advice():
    class Mine:
        def run(self): ...

    scheduler, generator = scheduler_with(idler(1)), idler(1)
    for source in (scheduler, generator):
        as_trace(source)
        with pytest.raises(ValueError, match="trace = record"):
            as_trace(source)
    with pytest.raises(TypeError, match="Recorder"):
        as_trace(Mine())
    with pytest.raises(TypeError, match=r"`idler\(\)`"):
        as_trace(idler)


def test_a_lone_generator_has_no_queue_and_says_what_it_cannot_do():
    assert as_trace(printer("a", 2)).queue == "hidden"
    assert as_trace(printer("a", 2)).output == "a 0\na 1\n"
    assert as_trace(failer(KeyError())).outcome == "failed"
    assert "max_steps" in as_trace(idler(9), max_steps=2).problem
    assert "spawn it on a Scheduler" in as_trace(inner()).notes[0]
