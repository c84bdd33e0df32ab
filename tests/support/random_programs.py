"""Random programs that use every part of the runtime, as source in either spelling."""

import random
from functools import cache

import coro
from coro import Channel, Lock

TASKS = 3
# Each ends a step. WAIT stands for `yield from` or `await`.
REQUESTS = [
    "coro.sleep(0)",
    "coro.sleep({n})",
    "coro.getpid()",
    "world.channel.put(world.make())",
    "take()",
    "locked()",
    "coro.kill({id})",
    "coro.wait({id})",
]
LIBRARY = """
DEF take():
    world.got.append((WAIT world.channel.get()))

DEF locked():
    WAIT world.lock.acquire()
    try:
        world.inside += 1
        assert world.inside == 1
        WAIT coro.sleep(1)
    finally:
        world.inside -= 1
        world.lock.release()
"""


class World:
    """What a program's tasks share."""

    def __init__(self):
        self.lock, self.channel = Lock("lock"), Channel(1, "channel")
        self.inside, self.made, self.got = 0, 0, []

    def make(self):
        self.made += 1
        return self.made


def request(rng, depth):
    kind = rng.random()
    if depth and kind < 0.25:
        return f"coro.timeout({rng.randint(0, 3)}, {request(rng, depth - 1)})"
    if depth and kind < 0.35:
        return f"coro.gather({request(rng, depth - 1)}, {request(rng, depth - 1)})"
    if depth and kind < 0.4:
        return f"coro.fork({request(rng, 0)})"
    return rng.choice(REQUESTS).format(n=rng.randint(1, 3), id=rng.randint(1, TASKS))


@cache
def source(seed, length):
    rng = random.Random(seed)
    lines = [LIBRARY]
    for task in range(TASKS):
        lines.append(f"DEF task{task}():")
        for _ in range(length):
            lines += ["    try:", f"        print({task}, (WAIT {request(rng, 2)}))"]
            if rng.random() < 0.8:
                lines += [
                    "    except Exception as error:",
                    "        print(repr(error))",
                ]
            else:
                lines += ["    finally:", f"        WAIT {request(rng, 1)}"]
        lines.append(f"    return {task} // {int(rng.random() < 0.9)}")
    return "\n".join(lines)


@cache
def compiled(seed, length, native):
    words = ("async def", "await") if native else ("def", "yield from")
    text = source(seed, length).replace("DEF", words[0]).replace("WAIT", words[1])
    return compile(text, "<random program>", "exec")


def spawn_program(scheduler, seed, length=3, native=False):
    """Spawn the program's tasks, and give them and their world."""
    names = {"coro": coro, "world": World()}
    exec(compiled(seed, length, native), names)
    return [scheduler.spawn(names[f"task{n}"]()) for n in range(TASKS)], names["world"]
