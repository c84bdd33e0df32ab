import _thread
import math
import signal
import threading

import pytest
from small_tasks import idler, logger, run, scheduler_with

from coro import Deadlock, Priority, Scheduler, clock, sleep
from coro.observe.schedules.sleeps_and_alarms import pending


def sleeper(log, name, seconds):
    yield sleep(seconds)
    log.append(name)


def test_sleepers_wake_by_deadline_and_ties_in_order_of_asking():
    log = []
    naps = {"c": 3, "a": 1, "b1": 2, "b2": 2}
    scheduler = scheduler_with(*(sleeper(log, *nap) for nap in naps.items()))
    scheduler.run()
    assert (log, scheduler.now) == (["a", "b1", "b2", "c"], 3)


@pytest.mark.parametrize(("tick", "woke"), [(0, 10), (1, 11), (0.1, 10.1)])
def test_a_sleep_counts_from_the_end_of_the_step_that_asked(tick, woke):
    def task():
        yield sleep(10)
        return scheduler.now

    scheduler = scheduler_with(tick=tick)
    sleeping = scheduler.spawn(task())
    scheduler.run()
    assert sleeping.result == woke


def test_sleep_zero_only_gives_up_the_turn():
    log = []
    run(sleeper(log, "a", 0), logger(log, "b", 2))
    assert log == ["b", "a", "b"]


def test_a_sleeper_is_ready_on_time_however_busy_the_others_are():
    log = []
    scheduler = scheduler_with(logger(log, "b", 6), policy=Priority(), tick=1)
    scheduler.spawn(sleeper(log, "A", 3), priority=1)
    scheduler.run()
    assert "".join(log) == "bbbAbbb"


def test_a_sleep_for_ever_is_a_deadlock_and_not_a_hang():
    with pytest.raises(Deadlock, match="its sleep"):
        run(sleep(math.inf))


def test_one_call_may_be_yielded_by_many_tasks_many_times():
    nap = sleep(2)
    scheduler = scheduler_with(*((nap for _ in range(3)) for _ in range(2)))
    scheduler.run()
    assert scheduler.now == 6


def test_killed_sleepers_do_not_disturb_the_rest():
    log = []
    scheduler = scheduler_with(*(sleeper(log, n, n * 7 % 20 + 1) for n in range(20)))
    scheduler.run(max_steps=20)
    for n in range(20):
        if n % 4:
            scheduler.kill(n + 1)
    scheduler.run()
    assert log == [0, 12, 4, 16, 8]


def test_an_idle_scheduler_sleeps_instead_of_spinning(monkeypatch):
    naps = []
    monkeypatch.setattr(clock.time, "perf_counter", lambda: sum(naps))
    monkeypatch.setattr(clock.time, "sleep", naps.append)
    scheduler = Scheduler()
    scheduler.spawn(sleep(5))
    scheduler.run()
    assert (len(naps), scheduler.now) == (
        pytest.approx(5 / clock.LONGEST_NAP, abs=1),
        5,
    )


def test_the_real_clock_never_wakes_a_sleeper_early():
    scheduler = Scheduler()
    scheduler.spawn(sleep(0.02))
    scheduler.spawn(idler(3))
    scheduler.run()
    assert scheduler.now >= 0.02


def test_an_interrupt_stops_a_sleeping_run_and_leaves_it_usable():
    # This is how Jupyter interrupts on Windows, and it does not end a time.sleep.
    scheduler = Scheduler()
    task = scheduler.spawn(sleep(1e12))
    scheduler.step()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        scheduler.run()
    signal.signal(signal.SIGINT, previous)
    scheduler.kill(task)
    scheduler.run()
    assert task.state == "killed"


def test_ticks_of_a_tenth_add_up_exactly():
    scheduler = scheduler_with(idler(2), tick=0.1)
    scheduler.run()
    assert scheduler.now == 0.3


def test_a_chosen_timer_can_be_rung_early_and_only_once():
    scheduler = scheduler_with(sleep(5), sleep(9), sleep(7))
    scheduler.run(max_steps=3)
    assert [timer.task.id for timer in pending(scheduler.timers)] == [1, 3, 2]
    middle = pending(scheduler.timers)[1]
    middle.ring()
    middle.ring()
    assert [task.id for task in scheduler.ready] == [3]
    assert ([t.deadline for t in pending(scheduler.timers)], scheduler.now) == (
        [5, 9],
        0,
    )
