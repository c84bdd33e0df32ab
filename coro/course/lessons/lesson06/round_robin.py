"""The loop of a scheduler, before the lesson shows one."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson06.step_order import diagnose_queue, orders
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
    before = [name for name, _ in miss.expected_tags[: miss.index]]
    seen = miss.actual_tag[0] if miss.actual_tag else ""
    return orders(before, miss.expected_tag[0], seen)


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, miss.error
    last, ended = latest(miss)
    if told := diagnose_queue(miss):
        return told
    if miss.kind == "endless":
        if source.has("while True: ...") and not source.has(ast.Break | ast.Return):
            return "Nothing ends your `while True`. Stop when no generator is left."
        return (
            "The loop never ends. Does a generator that has ended leave the list that "
            "your `while` tests, and stay out of it?"
        )
    if error or miss.kind not in ("missing", "differs"):
        return None
    if (
        not source.mentions("next", "send", "__next__", "step", "run")
        and not miss.index
    ):
        return "No generator is stepped. `next(generator)` runs one step."
    if miss.kind == "missing":
        if not miss.index:
            return "No generator ran. Is your loop's condition true at the start?"
        if ended:
            return (
                "One generator ended, and that stopped them all. What ends your loop?"
            )
        if not source.has(ast.While):
            return (
                "Each generator gets only one step. Go round again until all have "
                "ended."
            )
        if len(order(miss)) == 4:
            return "A generator that yields, whatever the value, needs another turn."
        return (
            "It yielded, but got no other turn. Does it stay in the queue after a "
            "`yield`, and does your loop go round again?"
        )
    if not last:
        if source.has("_.pop()"):
            return "Start with the first of the list. `pop()` takes the last."
        return "The first generator of the list must run first. Which do you take?"
    if ended:
        for loop in source.find(ast.For):
            if any(
                source.has(f"{ast.unparse(loop.iter)}.{m}(_)", loop)
                for m in ("remove", "pop")
            ):
                return (
                    "You remove from a list while you loop over it, so the loop skips "
                    "the next item. Loop over a copy, or use a queue."
                )
        return "A turn was lost when a generator ended. Which one do you take next?"
    if miss.actual_tag[0] != last:
        return "The generators must keep their order from one round to the next."
    if source.has("_.appendleft(_)") or source.has("_.insert(0, _)"):
        return "You put it back at the front of the queue. It must go to the back."
    if len(source.find("next(...)")) > 1:
        return "You call `next` in two places. Each turn must be just one step."
    if source.has("_.pop()"):
        return "`pop()` takes the last item, which you have just put back."
    return (
        (
            "Each generator runs to its end before the next one starts. Give it just "
            "one step, with `next`, and then go on to the next generator."
        )
        if [name for name, _ in miss.actual_tags]
        == sorted(name for name, _ in miss.expected_tags)
        else ("The same generator runs twice. Where does it go after its step?")
    )


def order(miss: Miss) -> list[str]:
    """The steps of two generators that each yield a true value once."""
    steps: list[str] = []

    def once(name: str) -> Iterator[object]:
        steps.append(name)
        yield True
        steps.append(name)

    miss.answer([once("a"), once("b")])
    return steps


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
        "Think of people who wait in a line for one swing. Where do you go after your "
        "turn?",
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
