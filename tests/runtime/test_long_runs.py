"""Sizes here keep the suite quick. benchmarks/long_runs.py runs the million."""

import gc
import sys

import pytest
from small_tasks import asker, idler, run, scheduler_with

from coro import Deadlock, fork, sleep, timeout, wait


def growth(round_of_work):
    """How many blocks of memory 20,000 further rounds leave in use."""

    def server():
        for rounds in (1_000, 20_000):
            for _ in range(rounds):
                yield from round_of_work()
            gc.collect()
            marks.append(sys.getallocatedblocks())

    # An earlier deadline at the top of the heap keeps the cancelled ones buried.
    marks = []
    run(server(), sleep(60))
    return marks[1] - marks[0]


def failing():
    yield
    raise KeyError


def wait_for_a_failure():
    yield from asker(wait((yield fork(failing()))))


@pytest.mark.parametrize(
    "round_of_work",
    [lambda: fork(idler(1)), lambda: timeout(3600, idler(1)), wait_for_a_failure],
)
def test_memory_stays_flat(round_of_work):
    assert growth(round_of_work) < 500


def test_a_chain_of_ten_thousand_waiting_tasks():
    def link(id):
        return (yield wait(id + 1)) + 1

    first, *_ = run(*map(link, range(1, 10_000)), idler(1, 1))
    assert first.result == 10_000


def test_a_deadlock_among_ten_thousand_tasks_is_told_briefly():
    scheduler = scheduler_with(*(wait(id % 10_000 + 1) for id in range(1, 10_001)))
    with pytest.raises(Deadlock, match="and 9,990 more") as caught:
        scheduler.run()
    assert len(str(caught.value).splitlines()) == 12
