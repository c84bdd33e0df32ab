"""A kill or a timeout, at any moment, leaves no timer, waiter, lock or item behind."""

import gc
import random
import socket

import pytest
from random_programs import source, spawn_program
from small_tasks import asker, assert_nothing_left, idler

from coro import (
    Channel,
    Lock,
    Scheduler,
    Shuffle,
    TickClock,
    gather,
    net,
    sleep,
    timeout,
    wait,
)
from coro.observe import explore


# Python itself warns of an `async def` argument to a task killed before it starts.
@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_random_programs_under_random_kills():
    for seed in range(500):
        rng = random.Random(seed)
        scheduler = Scheduler(Shuffle(seed), TickClock(seed % 2))
        _, world = spawn_program(scheduler, seed, native=seed % 3 == 0)
        added, add = [], world.channel._add
        world.channel._add = lambda item, added=added, add=add: (
            added.append(item),
            add(item),
        )
        seen = set()
        while scheduler.tasks:
            seen.update(scheduler.tasks.values())
            if not scheduler.wait_for_ready() or rng.random() < 0.15:
                scheduler.kill(rng.choice(list(scheduler.tasks)))
            scheduler.step()

        program = source(seed, 3)
        assert_nothing_left(scheduler)
        assert not any(task.waiters for task in seen), program
        assert not any(isinstance(t.error, AssertionError) for t in seen), program
        assert (world.lock.owner, world.lock._waiting) == (None, {}), program
        assert not world.channel._getters and not world.channel._putters, program
        inside = [item for _, item in world.channel._items]
        assert sorted(world.got + inside) == sorted(added), program
    gc.collect()


def killer(scheduler, victim):
    """One step long, so that the schedules put the kill at every moment."""
    scheduler.kill(victim)
    yield from ()


def leftovers(scheduler):
    return len(scheduler.timers.heap) + len(scheduler.sockets.waiting)


WRAPPERS = [
    lambda request: request,
    *(lambda request, n=n: timeout(n, request) for n in (0, 1, 2, 99)),
    lambda request: timeout(2, timeout(1, request)),
]


def only_outcomes(setup):
    found = explore(setup)
    assert not found.cut_short and not found.deadlocks and not found.failures
    assert found.schedules > 10
    return set(found.outcomes)


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_an_item_is_got_once_or_stays_in_the_channel(wrap):
    def setup(scheduler):
        channel = Channel()
        getter = scheduler.spawn(asker(wrap(channel.get())))
        scheduler.spawn(channel.put("item"))
        scheduler.spawn(killer(scheduler, getter))
        return lambda: (getter.result == "item", channel.size, leftovers(scheduler))

    assert only_outcomes(setup) == {(True, 0, 0), (False, 1, 0)}


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_a_lock_ends_free_and_the_others_all_get_it(wrap):
    def user(lock, wrap):
        if not isinstance((yield from asker(wrap(lock.acquire()))), TimeoutError):
            lock.release()

    def setup(scheduler):
        lock = Lock()
        scheduler.spawn(user(lock, WRAPPERS[0]))
        victim = scheduler.spawn(user(lock, wrap))
        scheduler.spawn(user(lock, WRAPPERS[0]))
        scheduler.spawn(killer(scheduler, victim))
        return lambda: (lock.owner, leftovers(scheduler))

    assert only_outcomes(setup) == {(None, 0)}


@pytest.mark.parametrize("wrap", WRAPPERS[:3])
@pytest.mark.parametrize("pause", [lambda other: sleep(1000), wait])
def test_sleepers_waiters_and_readers_leave_nothing(wrap, pause):
    # A timer that was left behind would be rung as a choice, and fail to wake its task.
    def setup(scheduler):
        other = scheduler.spawn(idler(0)) if pause is wait else None
        waits = gather(pause(other), net.recv(silent, 1))
        victim = scheduler.spawn(asker(wrap(waits)))
        scheduler.spawn(killer(scheduler, victim))
        return lambda: leftovers(scheduler)

    silent, far = socket.socketpair()
    with silent, far:
        assert only_outcomes(setup) == {0}
