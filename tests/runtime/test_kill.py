import pytest
from small_tasks import assert_nothing_left, idler, logger, run, scheduler_with, tidy

from coro import Cancelled, Scheduler, getpid, kill, sleep, wait


def test_a_killed_sleeper_cleans_up_at_once():
    log = []
    scheduler = scheduler_with(tidy(log, "sleeper", sleep(100)), kill(1))
    sleeper, killer = scheduler.tasks.values()
    scheduler.run()
    assert log == ["sleeper cancelled", "sleeper clean"]
    assert (sleeper.state, sleeper.error, killer.result) == ("killed", None, True)
    assert scheduler.now == 0
    assert_nothing_left(scheduler)


def test_a_task_killed_before_it_starts_never_runs():
    log = []
    _, victim = run(kill(2), logger(log, "victim", 2))
    assert (log, victim.state) == ([], "killed")


def test_a_kill_leaves_the_order_of_the_others():
    log = []
    scheduler = scheduler_with(*(logger(log, name, 2) for name in "abcd"))
    scheduler.run(max_steps=1)
    scheduler.kill(3)
    scheduler.run()
    assert "".join(log) == "abdabd"


def test_kill_is_false_for_an_unknown_ended_or_foreign_task():
    scheduler = scheduler_with(idler(1), idler(0))
    ended = scheduler.tasks[2]
    scheduler.run(max_steps=2)
    foreign = Scheduler().spawn(idler(1))
    assert [scheduler.kill(each) for each in (99, 2, ended, foreign)] == [False] * 4
    assert scheduler.kill(1) is True


def test_the_innermost_generator_hears_first_and_except_exception_misses_it():
    log = []

    def inner():
        try:
            yield
        except Exception:
            log.append("swallowed")
        finally:
            log.append("inner")

    run(tidy(log, "outer", inner()), kill(1))
    assert log == ["inner", "outer cancelled", "outer clean"]


def test_a_task_may_kill_itself():
    def task():
        yield kill((yield getpid()))
        return "survived"

    assert run(task())[0].state == "killed"


def test_a_plain_call_to_kill_itself_beats_the_wait_that_follows():
    def task():
        scheduler.kill(1)
        yield sleep(100)

    scheduler = scheduler_with(task())
    victim = scheduler.tasks[1]
    scheduler.run()
    assert (victim.state, scheduler.now) == ("killed", 0)


def test_a_task_that_catches_its_kill_and_returns_is_done():
    def stubborn():
        try:
            yield
        except Cancelled:
            return "saved"

    victim, _ = run(stubborn(), kill(1))
    assert (victim.state, victim.result) == ("done", "saved")


def test_a_second_kill_adds_nothing_until_the_first_has_arrived():
    log = []
    run(tidy(log, "a", sleep(9)), kill(1), kill(1))
    assert log == ["a cancelled", "a clean"]


@pytest.mark.parametrize(("pause", "ending"), [(5, []), (0, ["clean"])])
def test_a_second_kill_after_that_interrupts_only_a_clean_up_that_waits(pause, ending):
    log = []

    def task():
        try:
            yield sleep(9)
        except Cancelled:
            log.append("cancelled")
            yield sleep(pause)
            log.append("clean")
            raise

    scheduler = scheduler_with(task())
    for _ in range(2):
        scheduler.step()
        scheduler.kill(1)
    scheduler.run()
    assert log == ["cancelled", *ending]


def test_a_killed_waiter_leaves_the_task_that_it_waited_for():
    scheduler = scheduler_with(wait(2), idler(5, "fine"), kill(1))
    target = scheduler.tasks[2]
    scheduler.run(max_steps=3)
    assert not target.waiters
    scheduler.run()
    assert target.result == "fine"


def test_a_kill_after_the_answer_was_taken_undoes_nothing():
    log = []

    def sleeper():
        yield sleep(1)
        yield from tidy(log, "a", idler(3))

    scheduler = scheduler_with(sleeper())
    scheduler.run(max_steps=2)
    assert scheduler.tasks[1].undo is None
    scheduler.kill(1)
    scheduler.run()
    assert log == ["a cancelled", "a clean"]
