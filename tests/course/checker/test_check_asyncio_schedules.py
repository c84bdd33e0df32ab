"""Exercises that are checked under every schedule of asyncio."""

import asyncio
import time

import pytest

from coro.course import check
from coro.course.authoring import Exercise


def probe(answer, names, log):
    async def main():
        account, lock = {"balance": 0}, asyncio.Lock()
        tasks = [asyncio.create_task(answer(account, lock), name=n) for n in names]
        await asyncio.gather(*tasks)
        return account["balance"]

    log.every_schedule("the balance", main, len(names))


DEPOSIT = Exercise(
    "deposit",
    code="""
    async def deposit(account, lock):
        await asyncio.sleep(1)
        account["balance"] += 1
    """,
    given={"asyncio": asyncio},
    cases={"one": ["ann"], "two": ["ann", "bob"]},
    probe=probe,
    diagnose=lambda miss: miss.kind,
    hints=["One.", "Two."],
    why="Because.",
)


@pytest.fixture(autouse=True)
def only_this_exercise(monkeypatch):
    monkeypatch.setattr("coro.course.catalog.lookup", lambda name: DEPOSIT)


def test_a_right_answer_passes_under_every_schedule():
    assert "Every schedule was tried (2 " in check("d", DEPOSIT.solution()).message


def test_a_race_is_shown_with_its_schedule():
    async def deposit(account, lock):
        balance = account["balance"]
        await asyncio.sleep(1)
        account["balance"] = balance + 1

    result = check("d", deposit)
    assert result.finding == (
        "When the steps go `main` → `ann` → `bob` → `ann` wakes → `ann` → "
        "`bob` wakes → `bob` → `main`, the balance should be `2`, but is `1`."
    )
    assert result.picture.data.startswith(b"\x89PNG")


def test_a_deadlock_says_who_waits():
    async def deposit(account, lock):
        await lock.acquire()
        account["balance"] += 1

    assert "`bob` (task 3) waits for lock `lock`" in check("d", deposit).finding


def test_an_error_in_a_callback_is_blamed_on_no_task():
    async def deposit(account, lock):
        asyncio.get_running_loop().call_soon(account.pop, "nothing")
        await asyncio.sleep(1)

    assert check("d", deposit).finding.endswith("a callback fails.")


@pytest.mark.parametrize("bob_first", [False, True])
def test_a_loop_without_an_await_is_stopped(bob_first):
    async def deposit(account, lock):
        await asyncio.sleep(1)
        is_bob = asyncio.current_task().get_name() == "bob"
        while is_bob and account["balance"] == (0 if bob_first else 1):
            pass
        account["balance"] += 1

    result = check("d", deposit)
    assert "kept running" in result.finding
    assert result.diagnosis == "endless"


def test_a_check_that_ends_its_search_early_leaves_the_real_clocks():
    async def deposit(account, lock):
        raise ValueError

    before = dict(vars(time))
    verdict = check("d", deposit)
    assert not verdict.passed and vars(time) == before
