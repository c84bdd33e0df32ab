"""A search on coro's scheduler is not complete if a task sees what it does not vary."""

import random
import socket
import time
from datetime import datetime
from time import monotonic

import pytest

from coro import SysCall, sleep, wait_readable
from coro.observe import Playthrough, explore


def beside_a_sleeper(look):
    def setup(scheduler):
        def sleeper():
            yield sleep(1)

        def looker():
            yield
            look(scheduler, asleep)

        asleep = scheduler.spawn(sleeper())
        scheduler.spawn(looker())

    return setup


LOOKS = {
    "time": ("clock", lambda *_: time.time()),
    "imported": ("clock", lambda *_: monotonic()),
    "datetime": ("clock", lambda *_: datetime.now()),
    "timer": ("clock", lambda s, _: s.timers.add(1, lambda: s.now)),
    "random": ("chance", lambda *_: random.choice("ab")),
    "state": ("state", lambda _, task: task.state),
    "waits_for": ("state", lambda _, task: task.waits_for),
    "repr": ("state", lambda _, task: repr(task)),
    "queue": ("state", lambda s, _: len(s.ready)),
}


@pytest.mark.parametrize(("gap", "look"), LOOKS.values(), ids=LOOKS)
def test_a_look_at_what_no_schedule_chooses_is_a_gap(gap, look):
    found = explore(beside_a_sleeper(look))
    assert not found.complete
    assert list(found.gaps) == [gap]
    assert "(`<lambda>`, test_gaps.py:" in repr(found)


def test_a_look_at_whether_a_sleeper_has_ended_is_none():
    assert explore(beside_a_sleeper(lambda _, task: (task.ended, task.result))).complete


def test_a_system_call_of_the_programs_own_is_watched():
    class Stamp(SysCall):
        def handle(self, task, scheduler):
            return monotonic()

    def stamper():
        yield Stamp()

    assert explore(lambda scheduler: scheduler.spawn(stamper())).reads_clock


def test_a_wait_for_a_socket_is_a_gap():
    def reader():
        yield wait_readable(near)

    near, far = socket.socketpair()
    with near, far:
        far.send(b"!")
        assert not explore(lambda scheduler: scheduler.spawn(reader())).complete


def test_a_playthrough_draws_the_numbers_that_the_search_drew():
    def setup(scheduler):
        def roller():
            yield
            return random.random()

        first, task = random.random(), scheduler.spawn(roller())
        return lambda: (first, task.result)

    (outcome,) = explore(setup).outcomes
    play = Playthrough(setup)
    play.choose(1)
    random.random()
    play.choose(1)
    assert play.result == outcome
