"""The loop of a scheduler, before the lesson shows one."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.observe import Recorder, Trace

CODE = """
from collections import deque


def round_robin(generators):
    ready = deque(generators)
    while ready:
        generator = ready.popleft()
        try:
            next(generator)
        except StopIteration:
            continue
        ready.append(generator)
"""


def task(name: str, yields: int, note: Callable[..., None]) -> Iterator[int | None]:
    for turn in range(yields):
        note(f"`{name}` yielded", tag=(name, False))
        yield (None, False, turn)[turn % 3]
    note(f"`{name}` ended", tag=(name, True))


def probe(answer: Any, case: dict[str, int], log: Log) -> None:
    answer([task(name, yields, log.event) for name, yields in case.items()])


def trace(answer: Any, case: dict[str, int]) -> Trace:
    def ignore(what: str, tag: object) -> None:
        pass

    recorder = Recorder(max_steps=60)
    answer([recorder.watch(task(name, n, ignore), name) for name, n in case.items()])
    return recorder.trace


def latest(miss: Miss) -> tuple[str, bool]:
    """Who took the last right step, and whether it ended in that step."""
    return miss.expected_tags[miss.index - 1] if miss.index else ("", False)


def describe(miss: Miss) -> str | None:
    if miss.kind not in ("differs", "missing"):
        return None
    last = miss.expected_all[miss.index - 1] if miss.index else ""
    start = f"After {last}," if last else "At the start,"
    wanted, seen = miss.expected_tag[0], miss.actual_tag and miss.actual_tag[0]
    ran = f"`{seen}`" if seen else "nothing"
    again = " again" if seen == latest(miss)[0] else ""
    return f"{start} `{wanted}` should have run, but {ran} ran{again}."


def diagnose(miss: Miss) -> str | None:
    last, ended = latest(miss)
    if inspect.isgeneratorfunction(miss.answer):
        return (
            "The `yield` in `round_robin` makes it a generator, so a call runs nothing."
        )
    if isinstance(miss.error, StopIteration):
        return "`next` raises `StopIteration` when a generator ends. Catch it."
    if "'generator' object has no attribute" in str(miss.error):
        return "These are generators, not tasks. Step one with `next(generator)`."
    if miss.kind == "endless":
        return "Does a generator that has ended ever leave your list?"
    if miss.kind == "missing":
        if ended:
            return "One generator's end stopped them all. The others must go on."
        return "A generator that yields, whatever the value, needs another turn later."
    if miss.kind != "differs":
        return None
    if not last:
        return "Start with the first of the list. `pop()` takes the last."
    if ended:
        return (
            "A generator lost its turn when another ended. Do you remove items from a "
            "list while you loop over it, or move an index on after a removal?"
        )
    if miss.actual_tag[0] == last:
        return "Did you put it back at the front of the queue, or run it to its end?"
    return "The generators must keep their order from one round to the next."


ROUND_ROBIN = Exercise(
    "round_robin",
    code=CODE,
    cases={
        "one generator, `a`, that yields once": {"a": 1},
        "an empty list": {},
        "`a` and `b`, which each yield twice": {"a": 2, "b": 2},
        "`a`, which ends without yielding, and `b`, which yields once": {
            "a": 0,
            "b": 1,
        },
        "`a`, `b` and `c`, which yield 1, 2 and 2 times": {"a": 1, "b": 2, "c": 2},
        "`a` to `d`, which yield 4, 0, 6 and 3 times": {"a": 4, "b": 0, "c": 6, "d": 3},
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    trace=trace,
    hints=[
        "Think of people queueing for one swing. Where do you go after your turn?",
        "`next(generator)` runs one step. It raises `StopIteration` if the generator "
        "ends in that step.",
        "While the queue is not empty: take the generator at the front, call `next` on "
        "it, and put it at the back unless it has ended.",
    ],
    why="""
    The queue holds exactly the generators that still have work, in the order of their
    next turns. Each leaves from the front and returns at the back, so all the others
    run before it runs again. One that ends is simply not put back: nothing is removed
    from the middle, nobody's turn is skipped, and the loop ends with the queue empty.
    """,
)
