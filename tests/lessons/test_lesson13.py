"""What lesson 13 says about races, tested on its own code."""

import threading
from collections import Counter

import pytest
from lesson_code import run_lesson

from coro.course import check, lookup
from coro.observe import Playthrough, explore, replay


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("13", until="def thread_teller(")


def every_schedule(steps):
    return list(lookup("interleavings").solution()(steps))


def played(setup, schedule):
    play = Playthrough(setup)
    for id in schedule:
        play.choose(id)
    return play.result


def test_following_schedules_by_hand_agrees_with_coro(lesson):
    schedules = every_schedule({1: 2, 2: 2})
    balances = [lesson.follow(schedule) for schedule in schedules]
    assert balances == [played(lesson.two_deposits, each) for each in schedules]
    assert Counter(balances) == lesson.found.outcomes == {130: 2, 120: 2, 110: 2}


def test_the_goal_of_the_manual_stepper_can_be_reached_and_missed(lesson):
    assert lesson.bo_loses(played(lesson.two_deposits, [2, 1, 2, 1]))
    assert not lesson.bo_loses(played(lesson.two_deposits, [1, 2, 1, 2]))


def test_ada_holds_a_stale_balance_while_bo_writes(lesson):
    read, _, bo_writes, ada_writes = lesson.lost_trace.steps
    assert lesson.lost_trace.order == [1, 2, 2, 1]
    assert ("balance", "100") in read.stack.frames[0].locals
    assert (bo_writes.value, ada_writes.value) == ("120", "110")


def test_bos_write_shows_in_adas_account(lesson):
    read, _, bo_writes, _ = lesson.lost_trace.steps
    (frame,) = read.stack.frames
    shared = {frame.locals[place][0]: number for place, number in frame.shared}
    assert dict(bo_writes.values)[shared["account"]] == "<Account balance=120>"


def test_testing_misses_the_overdraft_and_exploring_finds_it(lesson):
    assert lesson.balances == {20}
    assert lesson.overdrawn.complete
    assert set(lesson.overdrawn.outcomes) == {20, -60}
    trace = replay(lesson.two_withdrawals, lesson.overdrawn.example(-60))
    assert trace.order == [1, *[2] * 13, 1, 2]


def test_the_numbers_of_schedules_in_the_text():
    assert len(every_schedule({1: 5, 2: 5})) == 252
    assert len(every_schedule({1: 4, 2: 4, 3: 4})) == 34_650


def test_tasks_lose_nothing_with_the_function_that_threads_lose_with(lesson):
    def teller(account):
        for _ in range(2):
            lesson.pay_in(account)
            yield

    def setup(scheduler):
        account = lesson.Account(0)
        scheduler.spawn(teller(account))
        scheduler.spawn(teller(account))
        return lambda: account.balance

    assert explore(setup).outcomes == {4: 20}
    assert lesson.shown("coro.Shuffle(seed=1)").balance == 1000
    assert not any(thread.is_alive() for thread in lesson.threads)


def test_threads_that_lost_nothing_would_fail_the_cell(lesson):
    def pay_in(account):
        with lock:
            account.balance += 1

    lock = threading.Lock()
    (cell,) = (cell for cell in lesson.ran if "def thread_teller(" in cell.source)
    with pytest.raises(AssertionError):
        exec(cell.source, lesson.namespace | {"pay_in": pay_in})


def test_an_answer_with_a_race_is_shown_the_schedule_that_breaks_it():
    def stale(account, compute):
        account.balance = yield from compute(account.balance)

    result = check("update_balance", stale)
    assert "`times 2` → `times 3` → `times 2` → `times 3`" in result.message
    assert result.picture.data.startswith(b"\x89PNG")


def test_the_overdraft_needs_bo_to_win_13_of_the_first_14_tosses(lesson):
    starts = [[2] * n + [1] + [2] * (13 - n) for n in range(14)]
    bad = [start + end for start in starts for end in ([1, 2], [2, 1])]
    assert {played(lesson.two_withdrawals, each) for each in bad} == {-60}
    assert len(bad) == lesson.overdrawn.outcomes[-60]
    assert round(2**14 / len(starts), -2) == 1_200
