"""Ctrl+C can land between any two instructions. It is never ignored, nor loses work."""

import gc
import sys
from contextlib import suppress
from itertools import count

import pytest
from small_tasks import asker, idler, scheduler_with

from coro import Lock, fork, gather, getpid, sleep, stacked, timeout


def test_no_finaliser_runs_in_which_python_would_ignore_an_interrupt():
    def task():
        yield getpid()
        yield from timeout(1, stacked(idler(1)))
        yield from gather(sleep(1))

    def note(frame, event, _):
        if event == "call" and frame.f_globals["__name__"].startswith(("coro", "weak")):
            called.add(frame.f_code.co_name)

    called, scheduler = set(), scheduler_with(task())
    sys.setprofile(note)
    scheduler.run()
    sys.setprofile(None)
    assert "handle" in called
    assert not called & {"__del__", "_when_dropped", "remove"}


def interrupted_run(scheduler, line):
    """Interrupt at the runtime's nth line. False if the run ended before that."""
    lines = count()

    def trace(frame, event, _):
        if frame.f_globals["__package__"] != "coro":
            return None
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    with suppress(KeyboardInterrupt):
        gc.disable()  # or it could land in collecting what an earlier round left
        sys.settrace(trace)
        try:
            scheduler.run()
        finally:
            sys.settrace(before)
            gc.enable()
        return False
    return True


@pytest.mark.filterwarnings("ignore:.* did nothing")
def test_after_an_interrupt_at_any_line_every_task_goes_on_or_run_refuses():
    def worker(lock):
        yield fork(idler(1))
        yield from lock.acquire()
        yield from asker(timeout(1, sleep(2)))
        lock.release()

    seen = set()
    for line in count():
        lock = Lock()
        scheduler = scheduler_with(worker(lock), worker(lock))
        tasks = list(scheduler.tasks.values())
        if not interrupted_run(scheduler, line):
            break
        try:
            scheduler.run()
        except RuntimeError as error:
            assert "make a new Scheduler" in str(error)
            seen.add("refused")
        else:
            assert [task.state for task in tasks] == ["done", "done"], line
            seen.add("went on")
    gc.collect()
    assert seen == {"refused", "went on"}
