"""A timer heap from which a timer can be withdrawn."""

import ast
from enum import Enum
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.slips import container_slip

CODE = """
from heapq import heappop, heappush
from itertools import count


class Timers:
    def __init__(self):
        self.heap = []
        self.live = {}
        self.keys = count()

    def add(self, deadline, task):
        key = next(self.keys)
        heappush(self.heap, (deadline, key))
        self.live[key] = task
        return key

    def cancel(self, key):
        self.live.pop(key, None)

    def next_deadline(self):
        while self.heap and self.heap[0][1] not in self.live:
            heappop(self.heap)
        return self.heap[0][0] if self.heap else None

    def pop_due(self, now):
        due = []
        while self.heap and self.heap[0][0] <= now:
            deadline, key = heappop(self.heap)
            if key in self.live:
                due.append(self.live.pop(key))
        return due
"""

# ("add", deadline, task), ("cancel", which add, from 0), ("next",) or ("pop", now).
# ("twin",) uses a second object.
Script = list[tuple[Any, ...]]


# These stand for tasks: like them, they have no order.
Task = Enum("Task", "a b c d e f g")


def probe(answer: Any, script: Script, log: Log) -> None:
    timers, keys = answer(), []
    for verb, *arguments in script:
        if verb == "add":
            keys.append(timers.add(arguments[0], Task[arguments[1]]))
        elif verb == "cancel":
            timers.cancel(keys[arguments[0]])
        elif verb == "twin":
            (twin := answer()).add(1, Task.a)
            log.require(
                (timers.pop_due(1), twin.pop_due(1)) == ([], [Task.a]),
                say("Each `Timers` needs its own timers. Store them on `self`."),
            )
        elif verb == "next":
            log.call("`next_deadline()`", timers.next_deadline, tag="next")
        else:
            log.call(f"`pop_due({arguments[0]})`", timers.pop_due, arguments[0])


def diagnose_next(miss: Miss) -> str | None:
    if miss.actual is None:
        return None
    if miss.actual not in [move[1] for move in miss.case if move[0] == "add"]:
        return say(
            "`next_deadline` should give a deadline alone, or `None` if no timer is "
            "left. What do you return?"
        )
    if miss.expected is None or miss.actual < miss.expected:
        return say(
            "That timer is gone, so a scheduler would wait for nothing. Do you skip "
            "every timer that was popped or cancelled, even several in a row?"
        )
    return say(
        "Another timer is earlier. Do you look at the first entry, and are they "
        "always in order? A heap needs `heappush` to add, and it needs `heapify` "
        "after a `remove`."
    )


def diagnose(miss: Miss) -> str | None:
    source, cancels = miss.source, any(verb == "cancel" for verb, *_ in miss.case)
    add = source.function("add")
    if cancels and add and not source.has(ast.Return, add):
        return say("`add` returns nothing, so `cancel` gets `None` in place of a key.")
    if miss.actual_tag == "next":
        return diagnose_next(miss)
    if isinstance(miss.actual, list) and len(miss.actual) < len(miss.expected):
        if cancels and source.has("len(_)", add):
            return say(
                "A timer is missing. Is its key a `len`? A length shrinks when a timer "
                "goes, so two timers can get the same key."
            )
        if node := clues.first(miss, "_ < now", "now > _"):
            return say(
                "{piece} leaves out a timer that is due at exactly `now`.",
                piece=clues.at(node),
            )
    if isinstance(miss.error, KeyError | ValueError):
        if source.function("cancel") in source.around(source.raised_at(miss.error)):
            return say(
                "`cancel` did not find that timer. If a timer has already gone, "
                "`cancel` must do nothing."
            )
    return container_slip(miss) if miss.kind == "raised" else None


def adds(**deadlines: float) -> Script:
    return [("add", deadline, name) for name, deadline in deadlines.items()]


CASES: dict[str, Script] = {
    "`a` at 5": [*adds(a=5), ("next",), ("pop", 4), ("pop", 5), ("pop", 6), ("next",)],
    "`a` at 3, `b` at 1 and `c` at 2": [*adds(a=3, b=1, c=2), ("next",), ("pop", 9)],
    "`b`, `c` and `a`, all at 2": [*adds(b=2, c=2, a=2), ("pop", 2)],
    "`a` at 1 and `b` at 2, then `b` cancelled": [
        *adds(a=1, b=2),
        *[("cancel", 1), ("pop", 9), ("next",)],
    ],
    "`a` at 1, `b` at 2 and `c` at 3, then `b` and `a` cancelled": [
        *adds(a=1, b=2, c=3),
        *[("cancel", 1), ("cancel", 0), ("next",), ("pop", 9)],
    ],
    "`a` at 1, cancelled twice after it was due; `b` at 2": [
        *adds(a=1, b=2),
        *[("pop", 1), ("cancel", 0), ("cancel", 0), ("next",), ("pop", 2)],
    ],
    "`a` at 4, cancelled, then `a` at 4 again and `b` at 4": [
        *[*adds(a=4), ("cancel", 0)],
        *[*adds(a=4, b=4), ("pop", 4)],
    ],
    "`a` at 1 and `a` at 2 as well, then the second cancelled": [
        *[*adds(a=1), *adds(a=2)],
        *[("cancel", 1), ("pop", 9)],
    ],
    "`a` at 1 and `b` at 5; once `a` is popped, `c` at 3, then `c` cancelled": [
        *[*adds(a=1, b=5), ("pop", 1)],
        *[*adds(c=3), ("cancel", 2), ("pop", 9)],
    ],
    "`a` at 4, cancelled; `a` at 4 again; the first is cancelled once more": [
        *[*adds(a=4), ("cancel", 0)],
        *[*adds(a=4), ("cancel", 0), ("pop", 4)],
    ],
    "`a` at 0; once it is popped, `b` at 2, then `a` cancelled": [
        *[*adds(a=0), ("next",), ("pop", 0)],
        *[*adds(b=2), ("cancel", 0), ("pop", 2)],
    ],
    "`a` to `g` at 1, 5, 2, 6, 7, 3 and 4, then `a` cancelled": [
        *adds(a=1, b=5, c=2, d=6, e=7, f=3, g=4),
        *[("cancel", 0), ("next",), ("pop", 4), ("next",), ("pop", 9)],
    ],
    "`a` at 1 twice and `b` at 2, then `b` cancelled": [
        *[*adds(a=1), *adds(a=1, b=2)],
        *[("cancel", 2), ("pop", 1), ("next",)],
    ],
    "two objects, and `a` at 1 in the second": [("twin",)],
}

TIMERS = Exercise(
    "timers",
    code=CODE,
    cases=CASES,
    probe=probe,
    diagnose=diagnose,
    hints=[
        "First write `add`, `next_deadline` and `pop_due`. `TimedScheduler` has all "
        "three inside it. The number that puts equal deadlines in order can also name "
        "a timer.",
        "Only the first entry of a heap is quick to remove. So let `cancel` leave the "
        "entry where it is, and only note that it is cancelled.",
        "Skip a cancelled entry when it becomes the first. Do that in two places: "
        "`pop_due` and `next_deadline`.",
    ],
    why="""
    `live` says which timers count, and the heap only says in what order. To cancel is
    one removal from a dictionary, however many timers there are. The cancelled entry
    stays in the heap until it is the first, and then it is quick to remove.

    `coro` does the same. It also builds its heap again when more than half of the
    entries are cancelled, so that they do not fill the memory.
    """,
)
