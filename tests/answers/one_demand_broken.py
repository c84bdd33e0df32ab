"""Answers that keep every demand of their task but one, and passed in 0.2.0."""

from contextlib import suppress
from itertools import permutations

import coro
from answers import slip, wrong

slip("fork_join", "return results", "return sorted(results)", None)
slip("fork_join", "return results", "return [*filter(None, results)]", None)

slip("first_mirror", "in mirrors", "in mirrors[:2]", None)
slip(
    "bounce",
    "value = stop.value",
    "value = stop.value or value",
    "not sent its callee's result",
)

slip(
    "second_try",
    "return (yield from attempt())",
    "if (result := (yield from attempt())) is not None: return result",
    "number of tries was",
)
slip("delegate", "throw, error", "throw, type(error)", "another exception")
slip(
    "delegate",
    "return stop.value",
    "return stop.value\n        if value is None: return",
    None,
)

slip(
    "timers",
    "heap[0][0] if self.heap else None",
    "heap and self.heap[0][0] or None",
    None,
)


class InADict:
    def __init__(self):
        self.timers = {}

    def cancel(self, key):
        self.timers.pop(key, None)

    def next_deadline(self):
        return min((deadline for deadline, _ in self.timers.values()), default=None)

    def pop_due(self, now):
        due = [key for key in self.timers if self.timers[key][0] <= now]
        due.sort(key=lambda key: self.timers[key][0])
        return [self.timers.pop(key)[1] for key in due]


@wrong("timers", None)
class KeyIsTheTimer(InADict):
    def add(self, deadline, task):
        self.timers[deadline, task] = deadline, task
        return deadline, task


@wrong("timers", None)
class ReusesAKey(InADict):
    def add(self, deadline, task):
        key = max(self.timers, default=0) + 1
        self.timers[key] = deadline, task
        return key


slip(
    "settle",
    "except Exception",
    "except (OSError, KeyError)",
    "catches `BadFile`",
)
slip("keep_trying", "range(tries)", "range(3)", None)
slip("first_of", "if not results:", "if False:", None)


@wrong("with_spinner", None)
def waits_only_for_the_spinner(spinner, work):
    spinning = yield coro.fork(spinner)
    working = yield coro.fork(work)
    try:
        return (yield coro.wait(working))
    finally:
        yield coro.kill(working)
        yield coro.kill(spinning)
        with suppress(coro.TaskKilled):
            yield coro.wait(spinning)


def start_a_race(coroutines, tasks):
    """Fork them, and give the first one to end."""
    ended = coro.Channel(len(coroutines))

    def run(coroutine):
        try:
            yield from ended.put(((yield from coroutine), None))
        except Exception as error:
            yield from ended.put((None, error))

    for coroutine in coroutines:
        tasks.append((yield coro.fork(run(coroutine))))
    return (yield from ended.get())


@wrong("first_of", "ended too soon")
def raises_before_the_clean_up(*coroutines):
    try:
        result, error = yield from start_a_race(coroutines, tasks := [])
    finally:
        for task in tasks:
            yield coro.kill(task)
    if error:
        raise error
    for task in tasks:
        with suppress(coro.TaskKilled):
            yield coro.wait(task)
    return result


@wrong("first_of", "before you wait for any")
def stops_them_one_by_one(*coroutines):
    try:
        result, error = yield from start_a_race(coroutines, tasks := [])
    finally:
        for task in tasks:
            yield coro.kill(task)
            with suppress(coro.TaskKilled):
                yield coro.wait(task)
    if error:
        raise error
    return result


slip("book_seat", "BaseException", "PermissionError", "no `except` that catches")
slip("book_seat", "BaseException", "Exception", "no `except` that catches")
slip("book_seat", "None not in seats", "not seats or seats[-1]", None)
slip("update_balance", "== old", "<= old", "One update is missing")
slip("update_balance", "== old", "== old != new", "the first try should")
slip("update_balance", "while True", "for _ in range(5)", None)
slip(
    "interleavings",
    "any(steps.values())",
    "steps",
    "{**steps, task: left - 1}",
    "{t: n for t, n in {**steps, task: left - 1}.items() if n}",
    "the empty one",
)


def orders(ids):
    return set(permutations(ids))


@wrong("interleavings", "without `permutations`")
def permutes_in_a_helper(steps):
    yield from map(list, orders([id for id in steps for _ in range(steps[id])]))
