from collections import deque
from dataclasses import dataclass
from enum import Flag

import numpy
import pytest
from small_tasks import idler

from coro import Channel, Lock
from coro.observe import Recorder, as_trace
from coro.observe.values.reprs import show


class Account:
    def __init__(self):
        self.balance, self._secret = 100, 1


class SimpleTask:
    def __init__(self):
        self.id, self.coroutine, self.done = 2, idler(1), False


class Broken:
    def __repr__(self):
        raise KeyError


@dataclass
class Big:
    items: list


def loop():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("打印机 <b> at 0x1f", "'打印机 <b> at 0x1f'"),
        ("x" * 10**6, f"'{'x' * 40}… (length 1,000,000)"),
        (list(range(10**5)), "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, … 100,000 items]"),
        (Flag("Mode", "READ WRITE")(0), "Mode(0)"),
        (numpy.int32(3), "3"),
        (numpy.eye(2), "<array 2×2 [1.0, 0.0, 0.0, 1.0]>"),
        (numpy.arange(99), "<array 99 [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, …]>"),
        ({"b", "a"}, "{'a', 'b'}"),
        ({"k": (1,)}, "{'k': (1,)}"),
        (deque([1]), "deque([1])"),
        (loop(), "[[[[…]]]]"),
        (Account(), "<Account balance=100>"),
        (SimpleTask(), "<SimpleTask id=2>"),
        ([Lock("door"), Channel()], "[<Lock door>, <Channel>]"),
        (iter([]), "<list_iterator>"),
        (idler(1), "<generator idler>"),
        ([Recorder().watch(idler(1))], "[<generator idler>]"),
        (Broken(), "<Broken>"),
        (
            Big([0] * 10**5),
            "Big(items=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, … 100,000 items])",
        ),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_repr_is_short_and_has_no_address(value, text):
    assert show(value) == text


def test_what_a_repr_prints_is_not_the_programs_output():
    class Chatty:
        def __repr__(self):
            print("noise")
            return "chatty"

    def task(thing):
        yield thing

    assert as_trace(task(Chatty())).output == ""


def test_missing_source_leaves_the_rest_of_the_step():
    names = {}
    exec("def task():\n    n = 1\n    yield", names)
    trace = as_trace(names["task"]())
    assert trace.sources[0].lines == ()
    assert trace.steps[0].stack.frames[0].locals == (("n", "1"),)
