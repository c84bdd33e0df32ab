"""An answer that never ends is stopped and told so, and the process is as it was."""

import asyncio
import itertools
import os
import signal
import socket
import sys
import threading
import time

import pytest

import coro
from coro.course import check, lookup
from coro.course.checker import check as checking
from coro.course.checker.guard import limits, system
from coro.course.checker.source import execute


def spins(generators):
    while True:
        pass


def swallows(generators):
    while True:
        try:
            len(generators)
        except:  # noqa: E722
            pass


def swallows_at_two_levels_and_cleans_up_for_ever(generators):
    try:
        while True:
            try:
                swallows(generators)
            except BaseException:
                continue
    finally:
        swallows(generators)


def floods(generators):
    while True:
        print("x" * 10_000)


def grows(generators):
    items = [0]
    for item in items:
        items.append(item + 1)


def yields_for_ever(generators):
    def task():
        while True:
            try:
                yield
            except:  # noqa: E722
                pass

    scheduler = coro.Scheduler()
    scheduler.spawn(task())
    scheduler.spawn(task())
    scheduler.run()


def sleeps(generators):
    time.sleep(3600)


def naps_and_swallows(generators):
    while True:
        try:
            time.sleep(0.05)
        except:  # noqa: E722
            pass


def waits_on_a_socket(generators):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.recv(1)


def waits_in_asyncio(generators):
    asyncio.run(asyncio.Event().wait())


def squares(generators):
    number = 2
    while True:
        number *= number


def doubles(generators):
    items = [0]
    while True:
        items += items


def lists_an_endless_iterator(generators):
    list(itertools.count())


ENDLESS = [
    spins,
    swallows,
    swallows_at_two_levels_and_cleans_up_for_ever,
    floods,
    grows,
    yields_for_ever,
    sleeps,
    naps_and_swallows,
    waits_in_asyncio,
]
if sys.platform != "win32":
    ENDLESS += [waits_on_a_socket, squares]
if sys.platform == "linux":
    ENDLESS += [doubles, lists_an_endless_iterator]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(checking, "SECONDS", 0.5)
    monkeypatch.setattr(system, "MEMORY", 2**26)


def process_state():
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    hooks = sys.gettrace(), sys.unraisablehook, sys.breakpointhook, input, os._exit
    return hooks, sys.stdin, sys.stdout, sys.exception(), handlers


@pytest.mark.parametrize("answer", ENDLESS)
def test_an_endless_answer_is_stopped(answer, impatient, capsys):
    before = process_state()
    result = check("round_robin", answer)
    assert result.status == "failed"
    assert "so it was stopped" in result.finding
    assert len(result.message) < 2000
    assert process_state() == before
    assert capsys.readouterr() == ("", "")
    assert check("round_robin", lookup("round_robin").solution()).passed


def test_it_is_told_where_it_was_stopped(impatient):
    assert "time.sleep(3600)" in check("round_robin", sleeps).detail


def test_a_generator_that_spins_when_it_is_dropped_is_stopped_too():
    def delegate(inner):
        try:
            yield "wrong"
            yield "again"
        finally:
            swallows([])

    assert "yielded `'wrong'`" in check("delegate", delegate).finding


def test_a_difference_is_reported_before_the_endless_loop_that_follows_it():
    def delegate(inner):
        yield "wrong"
        swallows([])

    assert "yielded `'wrong'`" in check("delegate", delegate).finding


def test_the_tick_for_windows_stops_a_loop_and_ends_its_thread(monkeypatch):
    monkeypatch.setattr(limits, "ticking", system._by_thread)
    before = process_state(), threading.active_count()
    watch = limits.Guard(lines=float("inf"), seconds=0.3)
    assert watch.run(lambda: swallows([])) is None
    assert watch.exceeded == "seconds"
    assert (process_state(), threading.active_count()) == before


def test_a_stalled_machine_is_not_the_fault_of_the_answer(monkeypatch):
    # Each look at the clock finds a minute gone, in which this process got no turn.
    monkeypatch.setattr(time, "monotonic", itertools.count(step=60).__next__)
    watch = limits.Guard()
    watch.run(lambda: time.sleep(0.25))
    assert watch.exceeded is None


def test_interrupting_the_kernel_interrupts_the_check():
    def interrupted(generators):
        raise KeyboardInterrupt

    before = process_state()
    with pytest.raises(KeyboardInterrupt):
        check("round_robin", interrupted)
    assert process_state() == before


def test_the_line_that_is_shown_is_the_answers_and_not_that_of_the_lessons_code(
    impatient,
):
    given = execute("def spin():\n    while True: pass", "the lesson", {})
    source = "def wash(item, count):\n    spin()\n    yield"
    result = check("take_turns", execute(source, "the answer", given)["wash"])
    assert "spin()" in result.detail and "while True" not in result.detail
