"""Random programs that wait, and are small enough to try under every schedule."""

import random
from functools import cache

import coro

# A task logs round each of these, so that nearly every order has its own outcome.
WAITS = [
    "coro.sleep(0)",
    "coro.sleep({n})",
    "coro.sleep({n})",
    "channel.put({n})",
    "channel.get()",
    "locked({n})",
    "tidy({n})",
    "twice({n})",
    "coro.kill({other})",
    "coro.kill({other})",
    "coro.wait({other})",
]
LIBRARY = """
def locked(n):
    yield from lock.acquire()
    yield from coro.sleep(n)
    lock.release()

def tidy(n):
    try:
        yield
    finally:
        yield from coro.sleep(n)
        log("tidied")
    yield from channel.put(0)

def twice(n):
    yield from coro.sleep(n)
    log("between")
    yield from channel.put(n)
"""


def wait(rng, other, depth):
    kind = rng.random()
    if depth and kind < 0.4:
        return f"coro.timeout({rng.randint(0, 3)}, {wait(rng, other, depth - 1)})"
    if depth and kind < 0.45:
        return f"coro.gather({wait(rng, other, depth - 1)})"
    return rng.choice(WAITS).format(n=rng.randint(1, 4), other=other)


@cache
def source(seed, length):
    rng = random.Random(seed)
    lines = [LIBRARY]
    for task in (1, 2):
        lines.append(f"def task{task}():")
        for _ in range(rng.randint(1, length)):
            caught = "Exception" if rng.random() < 0.8 else "KeyError"
            lines += [
                "    try:",
                f"        log({task}, (yield from {wait(rng, 3 - task, 2)}))",
                f"    except {caught} as error:",
                f"        log({task}, type(error).__name__)",
            ]
    return "\n".join(lines)


@cache
def compiled(seed, length):
    return compile(source(seed, length), "<timed program>", "exec")


def timed_setup(seed, length=1):
    """A setup whose outcome is all that its two tasks logged, which they print too."""

    def setup(scheduler):
        entries = []

        def log(*entry):
            entries.append(repr(entry))
            print(*entry, end=";")

        names = {"coro": coro, "lock": coro.Lock(), "channel": coro.Channel(1)}
        names["log"] = log
        exec(compiled(seed, length), names)
        scheduler.spawn(names["task1"]())
        scheduler.spawn(names["task2"]())
        return lambda: (*entries, names["channel"].size)

    return setup
