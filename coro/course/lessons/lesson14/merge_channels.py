"""Several channels into one."""

import ast
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from coro import Channel, ChannelClosed, Deadlock, Scheduler, TickClock, sleep
from coro.course.authoring import Exercise, Log, Loop, Miss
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

NONE_IS_AN_ITEM = "`None` and `0` are items too. Only `ChannelClosed` means the end."

Plan = dict[int, Any]  # the time at which a source gets each of its items


def produce(source: Channel, plan: Plan, scheduler: Scheduler) -> Steps:
    for time, item in plan.items():
        yield sleep(max(0, time - scheduler.now))
        yield from source.put(item)
    source.close()


def setup(answer: Any, scheduler: Scheduler) -> Callable[[], tuple[int, bool]]:
    sources, target = [Channel(name="left"), Channel(name="right")], Channel(2)
    # Filling them beforehand keeps the producers out of the count of schedules.
    filling = Scheduler()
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
    log.require(taken <= 3, f"The producer put {taken} items, and 3 is the most.")
    log.event("the producer was held back")


def probe(answer: Any, case: list[Plan] | str, log: Log) -> None:
    if isinstance(case, str):
        if case == "pressure":
            probe_pressure(answer, log)
        else:
            what = "`(target.size, target.closed)` at the end"
            log.every_schedule(what, partial(setup, answer), (2, True))
        return
    scheduler, target = Scheduler(clock=TickClock(0)), Channel(name="target")
    sources = [Channel(name=f"source {n}") for n, _ in enumerate(case, start=1)]

    def consume() -> Steps:
        with suppress(ChannelClosed):
            while True:
                item = yield from target.get()
                what = f"`{item!r}` came out at time {scheduler.now}"
                log.event(what, tag=("item", item))
        log.event(f"`target` was closed at time {scheduler.now}", tag="closed")

    for source, plan in zip(sources, case, strict=True):
        scheduler.spawn(produce(source, plan, scheduler))
    scheduler.spawn(answer(sources, target))
    scheduler.spawn(consume())
    scheduler.run()


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if advice := slip(miss):
        return advice
    if told := clues.not_waited_for(miss, "_.get()", "yield from"):
        return told
    if miss.case == "pressure" and miss.kind == "rule":
        return (
            "That undoes the back-pressure. Is each item put into `target` before "
            "you get the next?"
        )
    for call in source.find("_.put(_)"):
        if source.has(f"{ast.unparse(call.func.value)}.get()") and not source.has(
            "target.put"
        ):
            return (
                f"{clues.at(call)} puts the item back where it came from, and not "
                "into `target`."
            )
    for clause in clues.catchers(miss, ChannelClosed):
        if miss.kind == "endless" and not source.has(ast.Return | ast.Break, clause):
            return (
                f"{clues.at(clause)} does not leave the loop, so it asks the closed "
                "source again for ever."
            )
    if told := clues.not_repeated(miss, "_.get()"):
        return told
    if source.has("_.get()", Loop) and not source.has("_.put(_)", Loop):
        return "No `put` is inside the loop that gets the items. Check its indentation."
    if isinstance(miss.error, ChannelClosed) and miss.actual_tag != "closed":
        return clues.uncaught(miss, ChannelClosed) or (
            "`get` raises `ChannelClosed` at the end of a source. Is it inside "
            "your `try`?"
        )
    if node := clues.first(miss, "target.close()", inside=ast.For):
        return (
            f"{clues.at(node)} is inside a loop. It must run once, after every source "
            "has ended."
        )
    if isinstance(miss.error, Deadlock) and miss.expected_tag != "closed":
        return (
            "The item never reached `target`. Which channel does your code get from, "
            "and which does it put into?"
        )
    if miss.actual_tag == "closed":
        if miss.expected_tag == "closed":
            return "Is `target` closed at the moment when the last source ends?"
        if miss.expected_tag == ("item", None):
            return NONE_IS_AN_ITEM
        if not source.has("_.get()", Loop):
            return "Only one item is taken from a source. The `get` needs a loop."
        return (
            "`target` was closed before every item was in it. Does `close` run only "
            "after all the sources have ended?"
        )
    if isinstance(miss.error, Deadlock) and miss.expected_tag == "closed":
        if not source.mentions("close"):
            return "The consumer still waits for more. Close `target` at the end."
        return (
            "The consumer still waits for more. Does your `target.close()` run in "
            "this case too?"
        )
    if miss.kind != "differs" or isinstance(miss.case, str) or not miss.actual_tag:
        return None
    items = [item for plan in miss.case for item in plan.values()]
    if miss.actual_tag[1] not in items:
        return "That is not an item of any source. Which value do you give to `put`?"
    if miss.expected_tag not in miss.actual_tags:
        if miss.expected_tag in (("item", None), ("item", 0)):
            return NONE_IS_AN_ITEM
        return "An item never came out. Is every source read to its end?"
    if not source.mentions("gather", "fork"):
        return (
            "While you wait for one source, an item waits in another. A task can "
            "wait for only one thing at a time, so give each source a task of its "
            "own."
        )
    return (
        "An item came out late. Do all the sources' tasks start before you wait for "
        "any of them?"
    )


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
