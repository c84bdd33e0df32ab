"""Several channels into one."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from coro import Channel, ChannelClosed, Deadlock, Scheduler, TickClock, sleep
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons import clues
from coro.course.lessons.slips import slip
from coro.requests import Steps

CODE = """
import coro


def merge(sources, target):
    def forward(source):
        while True:
            try:
                item = yield from source.get()
            except coro.ChannelClosed:
                return
            yield from target.put(item)

    yield from coro.gather(*[forward(source) for source in sources])
    target.close()
"""

Plan = dict[int, Any]  # the time at which a source gets each of its items


def produce(source: Channel, plan: Plan, scheduler: Scheduler) -> Steps:
    for time, item in plan.items():
        yield sleep(max(0, time - scheduler.now))
        yield from source.put(item)
    source.close()


def setup(answer: Any, scheduler: Scheduler) -> Callable[[], tuple[int, bool]]:
    sources, target = [Channel(name="left"), Channel(name="right")], Channel(2)
    # Filling them beforehand keeps the producers out of the count of schedules.
    filling = Scheduler(clock=TickClock(0))
    for source in sources:
        filling.spawn(produce(source, {0: source.name}, filling))
    filling.run()
    scheduler.spawn(answer(sources, target))
    return lambda: (target.size, target.closed)


def probe_pressure(answer: Any, log: Log) -> None:
    source, target, scheduler = Channel(), Channel(), Scheduler(clock=TickClock(0))
    taken = 0

    def flood() -> Steps:
        nonlocal taken
        for item in range(20):
            yield from source.put(item)
            taken += 1

    scheduler.spawn(flood())
    scheduler.spawn(answer([source], target))
    with suppress(Deadlock):
        scheduler.run()
    flooded = say(
        "The back-pressure is lost: the producer put {n} items, and 3 is the most.",
        n=taken,
    )
    log.require(taken <= 3, flooded)


def probe(answer: Any, case: list[Plan] | str, log: Log) -> None:
    if case == "pressure":
        return probe_pressure(answer, log)
    if isinstance(case, str):
        start = partial(setup, answer)
        return log.every_schedule("`(target.size, target.closed)`", start, (2, True))
    scheduler, target = Scheduler(clock=TickClock(0)), Channel(name="target")
    sources = [Channel(name=f"source {n}") for n, _ in enumerate(case, start=1)]

    def consume() -> Steps:
        with suppress(ChannelClosed):
            while True:
                item = yield from target.get()
                holes = {"item": quote(item), "time": scheduler.now}
                log.event(say("{item} came out at time {time}", **holes), tag=[item])
        log.event(say("`target` was closed at time {time}", time=scheduler.now))

    for source, plan in zip(sources, case, strict=True):
        scheduler.spawn(produce(source, plan, scheduler))
    scheduler.spawn(answer(sources, target))
    scheduler.spawn(consume())
    scheduler.run()


def diagnose_items(miss: Miss) -> str | None:
    """Compare the items that came out of `target` with those that went in."""
    wanted, seen = (
        [tag[0] for tag in tags if tag]
        for tags in (miss.expected_tags, miss.actual_tags)
    )
    if any(seen.count(item) > wanted.count(item) for item in seen):
        return None
    missing = [item for item in wanted if item not in seen]
    closed = None in miss.actual_tags
    if None in missing:
        return say("`None` and `0` are items too. Only `ChannelClosed` means the end.")
    if missing and closed and miss.source.has("_.put(_)"):
        return say(
            "An item was not in `target` when it was closed. Is each task given a "
            "source of its own, does it read that to its end, and does `close` wait "
            "for all of them?"
        )
    if missing:
        return None
    if not closed or not miss.expected_tag:
        return say(
            "The consumer still waits for more. Does `target.close()` run as soon as "
            "all the sources have ended, even if there are none?"
        )
    return say(
        "An item came out late. A task waits for one thing at a time. Does each source "
        "have a task of its own, and do all start before you wait for any?"
    )


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, miss.error
    if told := slip(miss) or clues.not_waited_for(miss, "_.get()", "yield from"):
        return told
    if "'Channel' object is not iterable" in str(error):
        return say(
            "A `for` loop cannot read a channel. Repeat `yield from source.get()` "
            "until it raises `ChannelClosed`."
        )
    if isinstance(error, ChannelClosed) and source.raised_at(error) not in [
        *map(source.parent, source.find("_.put(_)"))
    ]:
        return clues.uncaught(miss, ChannelClosed)
    if miss.kind == "differs" and source.has("_.closed"):
        return say(
            "Do you stop reading a source once it is `closed`? It can still hold "
            "items. Go on until `get` raises `ChannelClosed`."
        )
    if isinstance(miss.case, str) or miss.kind == "endless":
        return None
    if isinstance(error, Deadlock | ChannelClosed | None):
        return diagnose_items(miss)
    return None


MERGE_CHANNELS = Exercise(
    "merge_channels",
    code=CODE,
    cases={
        "one source, with `'a'` at time 1": [{1: "a"}],
        "no sources": [],
        "one source with `'a'` at time 1, another with `'x'` at 5": [
            {1: "a"},
            {5: "x"},
        ],
        "one source with `'a'` at time 5, another with `'x'` at 1 and `'y'` at 2": [
            {5: "a"},
            {1: "x", 2: "y"},
        ],
        "three sources: one empty, one with `None` and `0`, one with `'z'`": [
            {},
            {1: None, 4: 0},
            {2: "z"},
        ],
        "a fast producer, channels of capacity 1, and no consumer": "pressure",
        "two closed sources that hold one item each": "schedules",
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "A task that is blocked in one source's `get` cannot watch another source. How "
        "many tasks do you need?",
        "Write a helper that forwards one source until `get` raises `ChannelClosed`. "
        "The helper must not close `target`.",
        "`coro.gather` runs one helper for each source, and ends when all have ended.",
    ],
    why="""
    Each source has a task of its own, so a quiet source blocks no other. Each task puts
    its item before it gets the next. That keeps the source's order, and carries the
    back-pressure from `target` to the producers. Only `merge` knows when all have
    ended, so `merge` closes `target`.
    """,
)
