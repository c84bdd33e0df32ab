"""A sleep or a timeout is a wait of unknown length."""

import random
from contextlib import closing

import pytest
from random_programs import spawn_program
from small_tasks import asker, idler, wind_up
from timed_programs import source, timed_setup

from coro import (
    FirstCome,
    Lifo,
    RoundRobin,
    Scheduler,
    Shuffle,
    TickClock,
    kill,
    sleep,
    timeout,
)
from coro.observe import Playthrough, explore, record, replay


def play(setup, schedule):
    with closing(Playthrough(setup)) as playthrough:
        for choice in schedule:
            playthrough.choose(choice)
        return playthrough.result


def alone(make):
    """A setup of one task, whose outcome is the type of what the request gave."""

    def setup(scheduler):
        task = scheduler.spawn(asker(make()))
        return lambda: type(task.result)

    return setup


def test_two_sleepers_can_log_in_every_order():
    def setup(scheduler):
        log = []

        def sleeper(name):
            log.append(name)
            yield sleep(100)
            log.append(name.upper())

        scheduler.spawn(sleeper("a"))
        scheduler.spawn(sleeper("b"))
        return lambda: "".join(log)

    found = explore(setup)
    assert found.complete
    assert list(found.outcomes) == ["abAB", "baBA", "aAbB", "abBA", "bBaA", "baAB"]
    assert found.example("aAbB") == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("seconds", "in_time", "too_late"),
    [
        (9, [1, 1], [1, ("timeout", 1), 1]),
        (1, [1, ("hold", 1)], [1, ("timeout", 1), 1]),
    ],
)
def test_a_deadline_may_pass_or_not_whatever_its_length(seconds, in_time, too_late):
    setup = alone(lambda: timeout(seconds, sleep(5)))
    found = explore(setup)
    assert found.complete
    assert found.example(type(None)) == in_time
    assert found.example(TimeoutError) == too_late
    assert (play(setup, in_time), play(setup, too_late)) == (type(None), TimeoutError)


def test_a_timeout_of_zero_is_no_choice():
    found = explore(alone(lambda: timeout(0, sleep(1))))
    assert (found.outcomes, found.complete) == ({TimeoutError: 1}, True)


def test_either_of_two_nested_deadlines_can_pass_first():
    def setup(scheduler):
        task = scheduler.spawn(asker(timeout(9, asker(timeout(1, sleep(5))))))
        return lambda: str(task.result)

    assert set(explore(setup).outcomes) == {
        "None",
        "`sleep` did not finish within 1 s",
        "`asker` did not finish within 9 s",
    }


def test_a_kill_can_find_a_sleeper_awake_in_its_clean_up():
    def setup(scheduler):
        log = []

        def victim():
            try:
                log.append("worked")
            finally:
                yield sleep(1)
                log.append("tidied")

        def killer():
            log.append("killed")
            yield kill(task)

        task = scheduler.spawn(victim())
        scheduler.spawn(killer())
        return lambda: log

    assert explore(setup).example(["worked", "killed", "tidied"])[:3] == [
        1,
        ("wake", 1),
        2,
    ]


def test_a_timer_of_no_task_is_a_choice_too():
    def setup(scheduler):
        log = []
        scheduler.timers.add(50, lambda: log.append("rang"))
        task = scheduler.spawn(idler(0))
        scheduler.timers.add(60, lambda: log.append(task.ended))
        return lambda: log[0]

    assert set(explore(setup).outcomes) == {"rang", True, False}


@pytest.mark.parametrize("read", [lambda s: s.now, lambda s: s.clock.now])
@pytest.mark.parametrize("in_a_task", [True, False])
def test_a_program_that_reads_the_clock_is_never_complete(read, in_a_task):
    def setup(scheduler):
        def sleeper():
            yield sleep(5)
            return in_a_task and read(scheduler) >= 5

        task = scheduler.spawn(sleeper())
        return lambda: task.result or read(scheduler) >= 5

    found = explore(setup)
    assert (found.outcomes, found.complete) == ({True: 1}, False)
    assert "reads the clock" in repr(found)


def test_a_loop_that_polls_is_never_complete_and_hides_no_short_schedule():
    def setup(scheduler):
        flag = []

        def poller():
            polls = 0
            while not flag:
                polls += 1
                yield sleep(1)
            return polls

        def setter():
            yield sleep(20)
            flag.append(True)

        task = scheduler.spawn(poller())
        scheduler.spawn(setter())
        return lambda: task.result

    found = explore(setup, max_schedules=100)
    assert not found.complete
    assert found.example(0) == [2, 2, 1]
    assert not explore(setup, max_steps=20).complete


def test_a_refused_choice_leaves_the_deadlines_as_they_were():
    playthrough = Playthrough(alone(lambda: timeout(1, sleep(5))))
    playthrough.choose(1)
    choices = playthrough.choices
    for wrong in (7, ("timeout", 7)):
        with pytest.raises(ValueError, match="at step 2: only"):
            playthrough.choose(wrong)
        assert playthrough.choices == choices


class Unsteady(TickClock):
    """A clock on which each step lasts a random time, as on a busy machine."""

    def __init__(self, seed):
        super().__init__(1)
        self.random = random.Random(seed)

    def wait_until(self, deadline):
        super().wait_until(deadline + self.random.choice([0, 0, 0, 1, 2, 5]))


def clocks_and_policies():
    for tick in (0, 0.4, 1, 2, 10):
        for policy in (RoundRobin(), RoundRobin(2), FirstCome(), Lifo()):
            yield TickClock(tick), policy
        for seed in range(8):
            yield TickClock(tick), Shuffle(seed)
    for seed in range(60):
        yield Unsteady(seed), Shuffle(seed)


def printed_by(setup, schedules):
    return {replay(setup, schedule).output for schedule in schedules}


@pytest.mark.parametrize("seed", range(24, 74))
def test_a_complete_exploration_has_what_any_clock_and_policy_give(seed, capsys):
    setup = timed_setup(seed)
    found = explore(setup)
    assert found.complete
    deadlocks, failures = (
        printed_by(setup, s) for s in (found.deadlocks, found.failures)
    )
    for clock, policy in clocks_and_policies():
        scheduler = Scheduler(policy, clock)
        outcome = setup(scheduler)
        capsys.readouterr()
        while scheduler.wait_for_ready():
            scheduler.step()
        printed = capsys.readouterr().out
        assert not scheduler.failures or printed in failures, source(seed, 1)
        assert not scheduler.tasks or printed in deadlocks, source(seed, 1)
        if not (scheduler.failures or scheduler.tasks):
            assert outcome() in found.outcomes, source(seed, 1)
        wind_up(scheduler)
    for each in found.outcomes:
        assert play(setup, found.example(each)) == each


def test_the_order_of_any_run_on_a_tick_clock_replays():
    for seed in range(150):
        scheduler = Scheduler(Shuffle(seed), TickClock())
        spawn_program(scheduler, seed, length=2)
        trace = record(scheduler)
        wind_up(scheduler)
        again = replay(lambda s, seed=seed: spawn_program(s, seed, 2)[0], trace.order)
        assert [(step.start, step.way, step.stop) for step in again.steps] == [
            (step.start, step.way, step.stop) for step in trace.steps
        ]


# What `replay` gave when timers were no choice: the last step's time, and the prints.
ON_THE_CLOCK = [
    (8, [1, 2, 2, 1, 2, 2], 5, "1 TimeoutError;tidied;2 None;"),
    (11, [2, 2, 2, 1, 2], 4, "2 TimeoutError;2 True;2 None;"),
    (16, [2, 1, 3, 3, 1, 1, 2], 6, "1 TimeoutError;1 True;"),
    (18, [1, 2, 3, 2, 3, 1, 2], 8, "2 TimeoutError;1 TimeoutError;2 None;"),
    (32, [1, 1, 2, 2, 2], 5, "1 None;2 False;2 TimeoutError;"),
    (35, [2, 1, 1, 1, 2, 1], 7, "1 TimeoutError;1 True;1 True;"),
    (37, [1, 2, 2, 1, 1, 1, 1, 1], 11, "2 None;1 None;1 TimeoutError;tidied;1 None;"),
    (42, [1, 1, 2, 1, 1, 2], 5, "1 None;1 None;1 TimeoutError;2 TimeoutError;"),
    (43, [1, 2, 1, 2, 2, 2, 2], 8, "2 True;2 False;tidied;2 TimeoutError;"),
    (51, [1, 1, 2, 2, 2, 3, 3, 2], 8, "1 None;2 False;2 LookupError;2 TimeoutError;"),
]


@pytest.mark.parametrize(("seed", "schedule", "time", "printed"), ON_THE_CLOCK)
def test_task_ids_alone_run_as_on_a_tick_clock(seed, schedule, time, printed):
    trace = replay(timed_setup(seed, 3), schedule)
    assert (trace.outcome, trace.order) == ("finished", schedule)
    assert (trace.steps[-1].start, trace.output) == (time, printed)


def test_a_deadline_that_passes_is_not_counted_as_a_step():
    def hurried():
        yield from timeout(1, sleep(5))

    trace = replay(lambda scheduler: scheduler.spawn(hurried()), [1, ("timeout", 1)])
    assert trace.problem == "the schedule ends after 1 step"
