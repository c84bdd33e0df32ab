"""What lesson 11 says about time, tested on its own code."""

import random
import time

import pytest
from lesson_code import run_lesson

import coro
from coro.course.lessons.lesson08.built import Fork, Kill, Wait


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("11", until="def hog(")


@pytest.fixture
def naps(monkeypatch):
    """Each real sleep, on a machine where nothing else takes any time."""
    taken = []
    monkeypatch.setattr(time, "sleep", taken.append)
    monkeypatch.setattr(time, "perf_counter", lambda: sum(taken))
    return taken


def test_real_waits_add_up_with_time_sleep(lesson, naps):
    scheduler = coro.Scheduler()
    for _ in range(3):
        scheduler.spawn(lesson.stalling_download(0.25))
    scheduler.run()
    assert scheduler.now == 0.75


def test_three_real_waits_take_the_time_of_one(lesson, naps):
    clock = coro.RealClock()
    scheduler = lesson.TimedScheduler(clock)
    tasks = [scheduler.spawn(lesson.download(name, 0.25, clock)) for name in "abc"]
    scheduler.run()
    assert sum(naps) == pytest.approx(0.25)
    assert all(task.done for task in tasks)


def test_a_busy_task_does_not_keep_a_sleeper_asleep(lesson):
    clock, woke = lesson.SimulatedClock(), []

    def sleeper():
        yield lesson.Sleep(3)
        woke.append(clock.now)

    def busy():
        for _ in range(20):
            clock.now += 1
            yield

    scheduler = lesson.TimedScheduler(clock)
    scheduler.spawn(sleeper())
    scheduler.spawn(busy())
    scheduler.run()
    assert woke == [4]  # it joins the queue at 3, behind one more step of `busy`


def test_the_stepper_shows_three_sleeps_and_then_the_order_of_deadlines(lesson):
    trace = lesson.downloads_trace
    assert trace.order == lesson.overlap_trace.order == [1, 2, 3, 2, 3, 1]
    assert [step.start for step in trace.steps] == [0, 0, 0, 5, 12, 30]
    for step in trace.steps[:3]:
        states = {change.task: change.state for change in step.changes}
        assert states[step.task] == "blocked"


@pytest.mark.parametrize("seed", range(4))
def test_the_timed_scheduler_agrees_with_coro(lesson, seed):
    def story(scheduler, sleep, plans):
        log = []

        def task(name, plan):
            for seconds in plan:
                answer = yield None if seconds is None else sleep(seconds)
                log.append((name, scheduler.clock.now, answer))
            return name

        tasks = [scheduler.spawn(task(*each)) for each in enumerate(plans)]
        scheduler.run()
        return log, [(task.id, task.result) for task in tasks], scheduler.clock.now

    dice = random.Random(seed)
    for _ in range(100):
        plans = [
            dice.choices([None, 0, 0.5, 1, 1, 2, 5], k=dice.randrange(7))
            for _ in range(dice.randrange(7))
        ]
        yours = lesson.TimedScheduler(lesson.SimulatedClock())
        ours = coro.Scheduler(clock=coro.TickClock(tick=0))
        assert story(yours, lesson.Sleep, plans) == story(ours, coro.sleep, plans)


def test_the_calls_of_lesson_08_work_beside_sleep(lesson):
    clock, log = lesson.SimulatedClock(), []

    def sleeper(seconds):
        yield lesson.Sleep(seconds)
        log.append(seconds)
        return seconds

    def parent():
        children = []
        for seconds in (2, 5, 9):
            children.append((yield Fork(sleeper(seconds))))
        yield Kill(children[0].id)
        yield Kill(children[2].id)
        log.append(((yield Wait(children[1])), clock.now))

    scheduler = lesson.TimedScheduler(clock)
    scheduler.spawn(parent())
    scheduler.run()
    assert log == [5, (5, 5)]
    assert clock.now == 9  # it still waits for the timer of a killed sleeper
