import itertools
from collections import namedtuple

import pytest
from programs import dropped_lock
from small_tasks import failer, idler

from coro import Lock, sleep
from coro.observe import Playthrough, explore, replay

Box = namedtuple("Box", "items")


def idlers(tasks, yields):
    return lambda scheduler: [scheduler.spawn(idler(yields)) for _ in range(tasks)]


def deposit(account):
    seen = account[0]
    print("read", seen)
    yield
    account[0] = seen + 1


def bank(scheduler, account=None):
    account = account or [0]
    scheduler.spawn(deposit(account))
    scheduler.spawn(deposit(account))
    return lambda: account[0]


def crossed_locks(scheduler):
    def task(first, second):
        yield from first.acquire()
        try:
            yield from second.acquire()
            second.release()
        finally:
            print("clean-up")
            yield sleep(0)
            first.release()

    a, b = Lock(), Lock()
    scheduler.spawn(task(a, b))
    scheduler.spawn(task(b, a))


@pytest.mark.parametrize(("tasks", "yields", "count"), [(2, 1, 6), (3, 2, 1680)])
def test_counts(tasks, yields, count):
    found = explore(idlers(tasks, yields), max_schedules=count)
    assert (found.schedules, found.complete) == (count, True)


def test_it_finds_the_lost_update_and_prints_nothing(capsys):
    found = explore(bank)
    assert repr(found) == "<6 schedules: 4 gave 1, 2 gave 2>"
    assert replay(bank, found.example(1)).output == "read 0\nread 0\n"
    assert capsys.readouterr().out == ""
    with pytest.raises(KeyError, match="The outcomes are: 2, 1"):
        found.example(3)


@pytest.mark.filterwarnings("error")
def test_deadlocks_are_listed_and_their_tasks_are_cleared_away_quietly(capsys):
    found = explore(crossed_locks)
    assert found.deadlocks == [[1, 2, 1, 2], [1, 2, 2, 1], [2, 1, 1, 2], [2, 1, 2, 1]]
    assert replay(crossed_locks, found.deadlocks[0]).outcome == "deadlock"
    assert capsys.readouterr().out == ""


def test_failures_are_listed_and_give_no_outcome():
    found = explore(lambda scheduler: scheduler.spawn(failer(KeyError(), 1)))
    assert (found.failures, found.outcomes) == ([[1, 1]], {})


def test_a_failure_that_leaves_a_lock_held_is_a_deadlock_too():
    found = explore(dropped_lock)
    assert found.deadlocks == [[1, 1, 2], [1, 2, 1]]
    assert all(schedule in found.failures for schedule in found.deadlocks)


def test_either_limit_makes_it_incomplete():
    assert not explore(idlers(2, 1), max_schedules=5).complete
    cut = explore(idlers(2, 10**9), max_steps=3)
    assert (cut.schedules, cut.complete, cut.outcomes) == (8, False, {})
    assert "cut short" in repr(cut)
    assert explore(idlers(2, 1), max_steps=4).complete


def test_a_run_that_fails_on_its_last_allowed_step_was_not_cut_short():
    found = explore(lambda s: s.spawn(failer(KeyError(), 1)), max_steps=2)
    assert found.complete


def test_endless_tasks_do_not_take_a_hundred_million_steps():
    assert explore(idlers(2, 10**9)).schedules < 2000


def leaky_bank():
    account = [0]
    return lambda scheduler: bank(scheduler, account)


def growing():
    yields = itertools.count(1)
    return lambda scheduler: idlers(2, next(yields) % 3)(scheduler)


@pytest.mark.parametrize("make", [leaky_bank, growing])
def test_a_setup_that_does_not_repeat_itself_is_refused(make):
    with pytest.raises(RuntimeError, match="does not repeat itself"):
        explore(make())
    playthrough = Playthrough(make())
    for id in (1, 1):
        playthrough.choose(id)
    with pytest.raises(RuntimeError, match="does not repeat itself"):
        playthrough.undo()


@pytest.mark.parametrize(
    ("setup", "advice"),
    [
        (None, "setup must be a function"),
        (lambda scheduler: None, "spawned no task"),
        (lambda scheduler: bank(scheduler)(), "return lambda"),
        (lambda scheduler: bank(scheduler) and dict, "compared and counted"),
        (lambda scheduler: bank(scheduler) and Lock, "compared and counted"),
        (lambda scheduler: bank(scheduler) and (lambda: Box([])), "but got a Box"),
    ],
)
def test_a_wrong_setup_gets_advice(setup, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        explore(setup)


def test_replay_stops_where_the_schedule_does_and_refuses_an_impossible_one():
    assert replay(bank, [2]).outcome == "stopped"
    with pytest.raises(
        ValueError, match=r"Task 1 cannot run at step 3: only tasks \[2"
    ):
        replay(bank, [1, 1, 1])


def test_a_playthrough_can_be_undone_and_reset():
    playthrough = Playthrough(bank)
    for id in (1, 2, 1, 2):
        playthrough.choose(id)
    assert (playthrough.result, playthrough.choices) == (1, [])
    playthrough.undo()
    assert (playthrough.trace.order, playthrough.choices) == ([1, 2, 1], [2])
    assert playthrough.result is None
    playthrough.reset()
    assert (playthrough.schedule, playthrough.choices) == ([], [1, 2])


def test_a_set_of_tasks_has_the_same_order_in_every_run():
    def setup(scheduler):
        # They are kept, so that each run has its tasks at other addresses.
        kept.append(tasks := {scheduler.spawn(idler(0)) for _ in range(4)})
        return lambda: [task.id for task in tasks]

    kept = []
    found = explore(setup)
    assert found.complete and [*found.outcomes] == [(1, 2, 3, 4)]
