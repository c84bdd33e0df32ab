"""What is shown and said of a script's run."""

import asyncio
import signal

import pytest
from traced_scripts import DEADLOCK, WORKERS

from coro.aio.running.scripts import run_script
from coro.observe.queues import apply_splices
from coro.views.scripts import presented, troubles
from coro.views.stepper import excerpt
from coro.views.stepper.payload import MAX_TASKS, payload


def run(source):
    return run_script(compile(source, "script.py", "exec"), {}, 10_000)


@pytest.mark.parametrize(
    ("needs", "source", "line"),
    [
        ("asyncio", "async def main(): pass", "does it call `asyncio.run(main())`?"),
        ("asyncio", "asyncio.new_event_loop().close()", "The loop ran no task"),
        ("trio", "trio.run(trio.sleep, 0)", "ran on `trio`"),
        ("uvloop", "uvloop.run(asyncio.sleep(0))", "ran on uvloop"),
        ("uvloop", "uvloop.install(); asyncio.run(asyncio.sleep(0))", "ran on uvloop"),
        (
            "asyncio",
            "class Own(asyncio.SelectorEventLoop): pass\n"
            "with asyncio.Runner(loop_factory=Own) as runner:\n"
            "    runner.run(asyncio.sleep(0))",
            "the script's own class",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_script_with_nothing_to_step_is_told_why(needs, source, line):
    pytest.importorskip(needs)
    result = run(f"import asyncio, {needs}\n{source}\nprint('the end')")
    trace, (said,) = presented(result, "")
    assert line in said
    assert (trace.output, trace.notes) == ("the end\n", (said,))
    with asyncio.Runner() as runner:
        assert isinstance(runner.get_loop(), asyncio.BaseEventLoop)


def test_to_import_another_library_is_not_to_run_on_it():
    pytest.importorskip("trio")
    assert presented(run(f"import trio\n{WORKERS}"), "")[1] == []


def test_a_mistake_is_told_with_its_step_and_task():
    source = WORKERS.replace("await asyncio.sleep(0)", "asyncio.sleep(0)")
    with pytest.warns(RuntimeWarning):
        assert troubles(run(source).trace) == [
            "Step 2, in `worker`: `sleep(...)` was never awaited, so it never ran. Is "
            "an `await` missing?"
        ]


CROWD = """\
import asyncio
async def main():
    tasks = [asyncio.create_task(asyncio.sleep(0)) for _ in range({})]
    await asyncio.wait(tasks[-1:])
    raise KeyError
asyncio.run(main())"""


def test_of_too_many_tasks_those_of_the_last_steps_are_shown():
    result = run(CROWD.format(1_200))
    trace, (said,) = presented(result, "")
    assert "leaves out the 1,602 steps that came before" in said
    assert trace.order == result.trace.order[-800:]
    queue = list(trace.initial_queue)
    for step in trace.steps[:-1]:  # A callback queues `main` just before its step.
        assert queue[0] == step.task
        apply_splices(queue, step.queue)
    assert trace.failures[0].step == 800
    assert len(payload(trace)["tasks"]) == 800


def test_a_crowd_that_is_cancelled_does_not_push_out_the_interrupt():
    source = CROWD.format(1_200).replace("sleep(0)", "sleep(99)")
    press = "await asyncio.sleep(0); signal.raise_signal(2); await asyncio.wait"
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        result = run("import signal\n" + source.replace("await asyncio.wait", press))
    finally:
        signal.signal(signal.SIGINT, earlier)
    trace, _ = presented(result, "")
    assert (trace.signal.step, len(trace.steps), trace.later) == (800, 800, 1_201)
    assert len(payload(trace)["tasks"]) == MAX_TASKS
    assert "201 tasks that take no step here are left out" in trace.notes[-1]
    assert "1,197 more wait at this line too" in troubles(trace)[0]


def test_of_too_many_steps_the_last_are_shown(monkeypatch):
    monkeypatch.setattr(excerpt, "MAX_STEPS", 2)
    trace, (said,) = presented(run(WORKERS), "")
    assert "leaves out the 4 steps" in said
    assert (trace.order, trace.output) == ([3, 1], "Bo is done\n")
    assert [task.id for task in trace.tasks] == [1, 3]


# A SystemExit ends the thread, which Python allows in silence.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_loop_that_the_script_leaves_running_in_a_thread_is_recorded():
    names = {}
    source = """\
import asyncio, threading
loop = asyncio.new_event_loop()
thread = threading.Thread(target=loop.run_forever, daemon=True)
thread.start()
print(asyncio.run_coroutine_threadsafe(asyncio.sleep(0, "done"), loop).result())"""
    trace = run_script(compile(source, "script.py", "exec"), names, 100).trace
    assert (trace.outcome, trace.order, trace.output) == ("finished", [1, 1], "done\n")
    names["thread"].join(60)
    names["loop"].close()  # which a loop that still runs would refuse


def test_a_loop_that_would_idle_for_ever_is_stopped_and_that_is_said():
    result = run("import asyncio\nasyncio.new_event_loop().run_forever()")
    assert result.stopped
    assert "would have waited for ever" in presented(result, "")[1][-1]


def test_our_cancelling_is_not_passed_off_as_the_scripts_error():
    body = DEADLOCK.replace("asyncio.run(main())", "")
    result = run(f"""{body}
try:
    asyncio.run(main())
finally:
    asyncio.run(main())""")
    assert (result.stopped, result.escaped) == (True, None)


@pytest.mark.parametrize("place", ["def main():", "async def main():"])
def test_a_script_may_print_more_than_is_kept(place, capsys):
    result = run(f"""\
import asyncio
{place}
    for _ in range(1_200): print("x" * 999)
if coroutine := main(): asyncio.run(coroutine)
asyncio.run(asyncio.sleep(0))""")
    assert len(capsys.readouterr().out) == 1_200_000
    assert (result.stopped, result.trace.outcome) == (False, "finished")
    assert len(result.trace.output) < 1_100_000
    assert "prints" in result.trace.notes[0]


@pytest.mark.parametrize("ending", [KeyboardInterrupt, SystemExit])
def test_an_ending_that_comes_again_in_the_clean_up_loses_nothing(ending):
    result = run(f"""\
import asyncio
async def worker(): raise {ending.__name__}
async def main(): await asyncio.shield(worker())
async def outer():
    try: await main()
    finally: raise {ending.__name__}
asyncio.new_event_loop().run_until_complete(outer())""")
    assert (type(result.escaped), result.trace.order) == (ending, [1, 2])
