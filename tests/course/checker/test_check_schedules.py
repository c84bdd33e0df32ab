"""Exercises that are checked under every schedule, or in stages."""

import re
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest

from coro import Lock, Scheduler, TickClock, sleep, timeout
from coro.course import check
from coro.course.authoring import Exercise
from coro.course.checker import check as checking
from coro.course.checker import schedules

TEXTS = {"hints": ["One.", "Two."], "why": "Because."}


@pytest.fixture
def check_with(monkeypatch):
    def run(exercise, answer):
        monkeypatch.setattr("coro.course.catalog.lookup", lambda name: exercise)
        return check(exercise.name, answer)

    return run


def probe_deposits(answer, names, log):
    def setup(scheduler):
        account, lock = SimpleNamespace(balance=0), Lock("vault")
        for name in names:
            scheduler.spawn(answer(account, lock), name=name)
        return lambda: account.balance

    log.every_schedule("the balance", setup, len(names))


DEPOSIT = Exercise(
    "deposit",
    code="""
    def deposit(account, lock):
        yield lock.acquire()
        account.balance += 1
        lock.release()
    """,
    cases={"one": ["ann"], "two": ["ann", "bob"]},
    probe=probe_deposits,
    diagnose=lambda miss: f"{miss.kind} {miss.expected} {miss.actual} {miss.error!r}",
    **TEXTS,
)


def test_a_race_that_round_robin_hides_is_shown_with_its_schedule(check_with):
    def deposit(account, lock):
        if account.balance == 0 and not hasattr(account, "late"):
            account.late = True
        else:
            yield
            yield
        balance = account.balance
        yield
        account.balance = balance + 1

    account, scheduler = SimpleNamespace(balance=0), Scheduler()
    scheduler.spawn(deposit(account, None))
    scheduler.spawn(deposit(account, None))
    scheduler.run()
    assert account.balance == 2

    result = check_with(DEPOSIT, deposit)
    assert result.case == "two"
    assert result.finding == (
        "When the steps go `ann` → `bob` ×3 → `ann` → `bob`, "
        "the balance should be `2`, but is `1`."
    )
    assert result.diagnosis == "differs 2 1 None"
    assert result.picture.data.startswith(b"\x89PNG")


def test_a_deadlock_says_who_waits(check_with):
    def deposit(account, lock):
        yield lock.acquire()
        account.balance += 1

    result = check_with(DEPOSIT, deposit)
    assert re.search("`bob`.* waits for .*`vault`", result.finding)
    assert result.diagnosis.startswith("deadlock")


def test_an_error_under_some_schedule_gets_its_traceback(check_with):
    def deposit(account, lock):
        account.busy = getattr(account, "busy", 0) + 1
        yield
        account.balance += 1 // (2 - account.busy)
        account.busy -= 1

    result = check_with(DEPOSIT, deposit)
    assert result.finding.endswith("`ann` fails.")
    assert "1 // (2 - account.busy)\nZeroDivisionError" in result.detail


def test_a_spin_wait_is_told_that_it_may_never_end(check_with):
    def deposit(account, lock):
        while getattr(account, "busy", False):
            yield
        account.busy = True
        yield
        account.balance += 1
        account.busy = False

    result = check_with(DEPOSIT, deposit)
    assert result.finding.startswith("When the steps go `ann` → `bob` ×199, ")
    assert "still running after 200 steps" in result.finding
    assert result.diagnosis.startswith("endless")


def test_a_loop_without_a_yield_is_stopped_inside_explore(check_with):
    def deposit(account, lock):
        yield
        while account.balance == 0:
            pass

    finding = check_with(DEPOSIT, deposit).finding
    assert finding.startswith("The steps went `ann` ×2. Your code kept running")
    assert "so it was stopped" in finding


def test_a_race_that_needs_a_deadline_to_pass_says_so(check_with):
    def deposit(account, lock):
        with suppress(TimeoutError):
            yield from timeout(1000, sleep(1))
            account.balance += 1

    assert check_with(DEPOSIT, deposit).finding == (
        "When the steps go `ann` → the deadline of `ann` passes → `ann`, "
        "the balance should be `1`, but is `0`."
    )


async def dawdle(account, lock):
    for _ in range(5):
        await sleep(0)
    account.balance += 1


def test_a_right_answer_with_many_more_schedules_passes(check_with, monkeypatch):
    monkeypatch.setattr(checking, "LINES", 1000)
    result = check_with(DEPOSIT, dawdle)
    assert result.passed, result.message
    assert "Every schedule was tried (924 " in result.message


def test_a_case_that_was_only_sampled_is_told_even_if_it_is_not_the_last(
    check_with, monkeypatch
):
    monkeypatch.setattr(schedules, "IN_ORDER", 16)
    cases = {"two": ["ann", "bob"], "one": ["ann"]}
    told = check_with(replace(DEPOSIT, cases=cases, stages={}), dawdle).message
    assert "too many schedules to try them all" in told
    assert "Every schedule" not in told


def test_past_the_limit_it_samples_and_says_so(check_with, monkeypatch):
    monkeypatch.setattr(schedules, "IN_ORDER", 16)
    assert "too many schedules to try them all" in check_with(DEPOSIT, dawdle).message

    def races_only_at_the_start(account, lock):
        balance = account.balance
        yield
        account.balance = balance + 1
        yield from [None] * 5

    assert "but is `1`" in check_with(DEPOSIT, races_only_at_the_start).finding


def probe_naps(answer, seconds, log):
    scheduler = Scheduler(clock=TickClock(0))
    task = scheduler.spawn(answer(seconds))
    scheduler.run()
    log.value("the result", task.result)
    log.require(scheduler.now <= 10, "No nap may last over 10 seconds.")


NAP = Exercise(
    "nap",
    code="""
    async def nap(seconds):
        await sleep(min(seconds, 10))
        return seconds
    """,
    given={"sleep": sleep},
    stages={"Return": {"1": 1}, "Cut short": {"60": 60}, "Skip": {"0": 0}},
    probe=probe_naps,
    diagnose=lambda miss: miss.stage,
    **TEXTS,
)


def test_stages_are_ticked_off_up_to_the_first_that_fails(check_with):
    async def nap(seconds):
        await sleep(seconds)
        return seconds

    assert check_with(NAP, nap).message.splitlines() == [
        "✗ nap: not right yet",
        "✓ Stage 1: Return",
        "✗ Stage 2: Cut short",
        "○ Stage 3: Skip",
        "Tried: 60",
        "No nap may last over 10 seconds.",
        "Cut short",
    ]
    assert check_with(NAP, NAP.solution()).message.count("✓ Stage") == 3
