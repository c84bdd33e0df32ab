"""Recording runs none of the program's code, and keeps none of its objects alive."""

import io
import logging
import random
import sys
from collections import Counter, OrderedDict, namedtuple
from contextlib import redirect_stdout
from dataclasses import dataclass

import pytest
from small_tasks import scheduler_with

from coro import Channel, Scheduler, SysCall, TickClock
from coro.observe import Recorder, as_trace, record

touched = []


class Touchy:
    """Notes every way in which it is looked at."""

    def __repr__(self):
        touched.append("repr")
        return "touchy"

    def __getattr__(self, name):
        if name in ("_fields", "shape", "_name"):
            touched.append(name)
        raise AttributeError(name)

    def __len__(self):
        touched.append("len")
        return 1

    def __iter__(self):
        touched.append("iter")
        return iter(())

    __str__ = __repr__


BASES = list, dict, set, tuple, str, int, Exception, OrderedDict, Counter
Pair = namedtuple("Pair", "left right")


@dataclass
class Box:
    item: object


class Call(Touchy, SysCall):
    def handle(self, task, scheduler):
        return Touchy()


def test_no_method_of_the_programs_is_called():
    def task(channel):
        things = [type("Mine", (Touchy, base), {})() for base in BASES]
        a, b, c, d, e, f, g, h, i = things
        inside = [Touchy(), {"key": Touchy()}, Pair(Touchy(), 1), Box(Touchy())]
        yield Call()
        yield from channel.put(Touchy())
        touched.clear()
        yield Call()
        yield from channel.put(Touchy())
        raise type("Mine", (Touchy, Exception), {})(inside) from KeyError(Touchy())

    trace = record(scheduler_with(task(Channel(2))))
    assert (trace.outcome, touched) == ("failed", [])


STATEMENTS = [
    "{v} = Noisy({n})",
    "{v} = [Noisy({n}), shared]",
    "{v} = reader({n}); next({v})",
    "{v} = None",
    "{v} = {w}",
    "shared.append(Noisy({n}))",
    "shared.clear()",
    "{v} = yield",
    "yield",
    "yield from callee({v})",
    "rebind(Noisy({n}))",
    "print(len(list({v})) if type({v}) is Noisy else 0)",
]
LIBRARY = """
class Noisy:
    def __init__(self, n): self.n, self.items = n, iter(range(3))
    def __iter__(self): return self.items
    def __repr__(self): return repr(list(self))
    def __del__(self): print("freed", self.n)

def reader(n):
    try: yield
    finally: print("closed", n)

def callee(thing):
    yield
    del thing
    print("deleted")

def program():
    shared, cell = [], None
    def rebind(value):
        nonlocal cell
        cell = value
"""


def tasks_of(seed):
    rng, lines = random.Random(seed), [LIBRARY]
    for task in range(3):
        lines += [f"    def task{task}(shared):", "        a = b = cell"]
        for n in range(12):
            v, w = rng.choice("ab"), rng.choice("ab")
            statement = rng.choice(STATEMENTS).format(v=v, w=w, n=100 * task + n)
            lines += [f"        {statement}", f"        print({task}, {n})"]
        lines.append("        a = b = None; shared.clear(); rebind(None); yield")
    lines.append("    return [each(shared) for each in (task0, task1, task2)]")
    names = {}
    exec("\n".join(lines), names)
    return names["program"]()


def printed(scheduler):
    with redirect_stdout(io.StringIO()) as output:
        scheduler.run()
    return output.getvalue()


def test_finalisers_run_where_they_do_in_a_plain_run():
    for seed in range(200):
        expected = printed(scheduler_with(*tasks_of(seed)))
        assert record(scheduler_with(*tasks_of(seed))).output == expected, seed
        watched = map(Recorder().watch, tasks_of(seed))
        assert printed(scheduler_with(*watched)) == expected, seed


def test_a_dropped_channel_drops_its_items_at_once():
    class Item:
        def __del__(self):
            print("freed")

    def task():
        channel = Channel()
        yield from channel.put(Item())
        del channel
        print("after")

    assert record(scheduler_with(task())).output == "freed\nafter\n"


def test_a_task_keeps_what_locals_gave_it():
    def task(thing):
        names = locals()
        yield
        return "thing" in names

    assert as_trace(task([])).steps[-1].value == "True"


def test_standard_output_is_the_same_object_and_has_its_buffer(capfd):
    def task():
        sys.stdout.buffer.write("é\n".encode())
        print(sys.stdout is stream, sys.stdout.fileno() >= 0, flush=True)
        yield

    stream = sys.stdout
    assert as_trace(task()).output == "é\nTrue True\n"
    assert capfd.readouterr().out == ""


def test_standard_error_and_logging_are_heard_and_go_on_working(capsys):
    logger = logging.Logger("mine")
    logger.addHandler(logging.StreamHandler())

    def task():
        print("oops", file=sys.stderr)
        logger.addHandler(logging.StreamHandler(sys.stdout))
        logger.warning("hot")
        yield

    assert record(scheduler_with(task())).output == "oops\nhot\nhot\n"
    logger.warning("later")
    assert capsys.readouterr() == ("later\n", "oops\nhot\nlater\n")


@pytest.mark.parametrize("chain", ["__cause__", "__context__", "group"])
def test_a_very_long_chain_of_errors_is_cut_short(chain):
    def task():
        error = KeyError("first")
        for n in range(1500):
            if chain == "group":
                error = ExceptionGroup("many", [error])
            else:
                error, earlier = ValueError(n), error
                setattr(error, chain, earlier)
        yield
        raise error

    trace = record(scheduler_with(task()))
    text = trace.steps[-1].traceback
    assert trace.outcome == "failed" and len(text) < 2000
    assert chain == "group" or (
        "KeyError: 'first'" in text and "ValueError: 1499" in text
    )


def flood(lines):
    for number in range(lines):
        print(number)
    yield


@pytest.mark.parametrize("view", [lambda g: record(scheduler_with(g)), as_trace])
def test_a_step_that_prints_without_end_is_stopped(view):
    trace = view(flood(10**12))
    assert trace.problem.startswith(
        "`flood` (task 1) printed over 1,000,000 characters and never yielded"
    )
    assert trace.outcome == "stopped" and 10**6 < len(trace.output) < 10**6 + 20


def test_under_a_recorder_a_flood_goes_on_unrecorded(capsys):
    recorder = Recorder()
    assert list(recorder.watch(flood(200_000))) == [None]
    assert recorder.trace.halt.kind == "flood"
    assert capsys.readouterr().out.endswith("199999\n")


def test_one_long_print_is_no_flood():
    def task():
        print("x" * 2_000_000)
        print("done")
        yield

    scheduler = Scheduler(clock=TickClock())
    scheduler.spawn(task())
    assert record(scheduler).outcome == "finished"
