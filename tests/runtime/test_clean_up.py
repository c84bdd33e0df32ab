"""Clean-up that needs no wait takes effect, whenever a kill or a deadline comes."""

import gc
import random
import traceback
from contextlib import asynccontextmanager, suppress
from itertools import count

import pytest
from small_tasks import asker, assert_nothing_left, idler, run, scheduler_with

import coro
from coro import Channel, Lock, Shuffle, cleanup, gather, getpid, kill, sleep, timeout
from coro.observe import Recorder
from coro.observe.schedules.sleeps_and_alarms import pending

# Each takes something, does some work, and gives it back. WAIT is `yield from` or
# `await`. None of the clean-up ever has to wait.
BLOCKS = [
    """WAIT world.places.put(0)
try:
    WORK
finally:
    PAUSE
    WAIT world.places.get()""",
    """item = WAIT world.pool.get()
try:
    WORK
finally:
    PAUSE
    WAIT world.pool.put(item)
    PAUSE""",
    """WAIT world.locks[LEVEL].acquire()
try:
    WORK
finally:
    PAUSE
    world.locks[LEVEL].release()""",
    """child = WAIT coro.fork(coro.sleep(float("inf")))
try:
    WORK
finally:
    PAUSE
    WAIT coro.kill(child)""",
    """WAIT world.places.put(0)
try:
    WORK
except BaseException:
    PAUSE
    WAIT world.places.get()
    raise
else:
    try:
        return
    finally:
        WAIT coro.timeout(0, coro.stacked(world.leave()))""",
]
PAUSES = ["pass", "WAIT coro.sleep(0)", "WAIT coro.getpid()", "WAIT world.pause()"]
CALLS = [
    "WAIT {}",
    "WAIT coro.timeout(1, {})",
    "WAIT coro.timeout(4, coro.timeout(2, {}))",
    "WAIT coro.gather({}, {})",
    "with suppress(TimeoutError): WAIT coro.timeout(3, {})",
]
LEAVES = ["coro.sleep(0)", "coro.sleep(2)", "coro.getpid()", "world.fail()"]
DEPTH = 3


class World:
    def __init__(self):
        self.places, self.pool = Channel(99), Channel(99)
        self.locks = [Lock() for _ in range(DEPTH)]
        run(*(self.pool.put(item) for item in range(8)))

    @coro.requests.helper
    def pause(self):
        yield
        yield "a plain value"

    @coro.requests.helper
    def fail(self):
        yield
        raise KeyError

    def leave(self):
        try:
            pass
        finally:
            yield idler(1)
            yield self.places.get()


def program(seed):
    """Functions f0, f1 and so on, each of which calls the one before."""
    rng, text = random.Random(seed), ""
    for level in range(DEPTH):
        callee = f"f{level - 1}(world)" if level else rng.choice(LEAVES)
        block = rng.choice(BLOCKS).replace("LEVEL", str(level))
        block = block.replace("WORK", rng.choice(CALLS).format(callee, callee))
        while "PAUSE" in block:
            block = block.replace("PAUSE", rng.choice(PAUSES), 1)
        text += f"DEF f{level}(world):\n    " + block.replace("\n", "\n    ") + "\n"
    words = ("async def", "await") if seed % 2 else ("def", "yield from")
    return text.replace("DEF", words[0]).replace("WAIT", words[1])


def kill_it(scheduler, rng):
    scheduler.kill(1)


def kill_several(scheduler, rng):
    for id in rng.choices(list(scheduler.tasks), k=2):
        scheduler.kill(id)


def ring_a_deadline(scheduler, rng):
    for timer in pending(scheduler.timers):
        if timer.deadline > 900 or rng.random() < 0.2:
            timer.ring()


# Python itself warns of an `async def` argument to a task killed before it starts.
@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.filterwarnings("ignore:Exception ignored .*<coroutine object f")
@pytest.mark.parametrize("strike", [kill_it, kill_several, ring_a_deadline])
def test_random_programs_struck_at_every_step_leave_nothing_behind(strike):
    for seed in range(60):
        names, text = {"coro": coro, "suppress": suppress}, program(seed)
        exec(text, names)
        for moment in count():
            rng, world = random.Random(moment), World()
            top = timeout(1000, names[f"f{DEPTH - 1}"](world))
            scheduler = scheduler_with(top, policy=Shuffle(seed), tick=seed % 3 % 2)
            steps = 0
            while scheduler.wait_for_ready():
                if steps == moment or (steps > moment and rng.random() < 0.2):
                    strike(scheduler, rng)
                scheduler.step()
                steps += 1

            case = f"seed {seed}, step {moment}\n{text}"
            assert not scheduler.tasks, case
            assert_nothing_left(scheduler)
            assert (world.places.size, sorted(world.pool.items)) == (0, [*range(8)]), (
                case
            )
            assert [lock.owner for lock in world.locks] == [None] * DEPTH, case
            expected = KeyError, TimeoutError, coro.TaskKilled
            assert all(isinstance(e, expected) for e in scheduler.failures.values()), (
                case
            )
            if steps <= moment:
                break
    gc.collect()


def test_a_deadline_that_passes_while_another_task_hogs_does_not_skip_clean_up():
    places = Channel(1)

    async def job():
        await places.put("me")
        try:
            await sleep(1)
        finally:
            await places.get()

    async def hog():
        await sleep(0.5)
        scheduler.clock.wait_until(3)

    scheduler = scheduler_with(timeout(2, job()), hog())
    scheduler.run()
    assert places.size == 0


@pytest.mark.parametrize("moment", range(1, 8))
def test_the_end_of_an_async_with_or_of_an_async_generator_is_clean_up(moment):
    places = Channel(2)

    async def visit():
        await places.put(0)
        try:
            yield
        finally:
            await getpid()
            await places.get()

    async def task():
        async with asynccontextmanager(visit)():
            async for _ in visit():
                pass
        await sleep(9)

    scheduler = scheduler_with(task())
    scheduler.run(max_steps=moment)
    scheduler.kill(1)
    scheduler.run()
    assert (places.size, scheduler.now) == (0, 0)


async def locking():
    lock = Lock()
    while True:
        async with lock:
            pass


def polling():
    while True:
        try:
            raise BlockingIOError
        except BlockingIOError:
            yield


def asking():
    try:
        while (yield getpid()):
            pass
    finally:
        pass


def forking():
    while True:
        yield coro.fork(idler(0))


def endless_clean_up():
    try:
        return
    finally:
        while getpid:
            yield getpid()


@pytest.mark.parametrize("way", ["kill", "timeout"])
@pytest.mark.parametrize("busy", [locking, polling, asking, forking, endless_clean_up])
def test_a_loop_that_never_waits_is_still_ended(busy, way):
    scheduler = scheduler_with(
        asker(timeout(3 if way == "timeout" else 1e9, busy())), tick=1
    )
    task = scheduler.tasks[1]
    scheduler.run(max_steps=3)
    if way == "kill":
        scheduler.kill(task)
    scheduler.run(max_steps=5 + cleanup.MOST_STEPS * (busy is endless_clean_up))
    assert task.state == "killed" or isinstance(task.result, TimeoutError)


def test_a_kill_that_was_held_back_starts_nothing_after_the_clean_up():
    channel = Channel(2)

    def task():
        try:
            pass
        finally:
            yield
            yield from channel.put("clean-up")
        yield from channel.put("more work")

    victim, _ = run(task(), kill(1))
    assert (victim.state, list(channel.items)) == ("killed", ["clean-up"])


def fails_slowly():
    try:
        yield sleep(1)
        raise ZeroDivisionError
    finally:
        yield sleep(2)


def kill_at_two(coroutine):
    child = yield coro.fork(coroutine)
    yield sleep(2)
    yield kill(child)
    yield coro.wait(child)


@pytest.mark.parametrize("inside", [lambda work: work, gather])
@pytest.mark.parametrize("stop", [lambda work: timeout(2, work), kill_at_two])
def test_an_error_whose_clean_up_is_cut_short_shows_in_the_traceback(stop, inside):
    error = run(asker(stop(inside(fails_slowly()))))[0].result
    assert isinstance(error, (TimeoutError, coro.TaskKilled))
    assert "raise ZeroDivisionError" in "".join(traceback.format_exception(error))


def retries():
    try:
        raise ZeroDivisionError
    except ZeroDivisionError:
        yield sleep(5)


def test_an_error_whose_clean_up_is_killed_is_raised_by_run_if_nobody_waits():
    def killer():
        yield sleep(2)
        yield kill(1)

    with pytest.raises(ZeroDivisionError):
        run(fails_slowly(), killer())
    assert run(retries(), killer())[0].state == "killed"


def drains(channel):
    try:
        yield
    finally:
        while True:
            try:
                yield from channel.get()
            except coro.ChannelClosed:
                break


def gets_and_raises(channel):
    try:
        yield
    finally:
        for _ in range(3):
            yield from channel.get()
        raise KeyError


@pytest.mark.parametrize("moment", [2, 3, 4])
@pytest.mark.parametrize("task", [drains, gets_and_raises])
def test_a_finally_counts_however_it_is_left(task, moment):
    channel = Channel(3)
    run(*map(channel.put, "abc"))
    channel.close()
    scheduler = scheduler_with(asker(task(channel)))
    scheduler.run(max_steps=moment)
    scheduler.kill(1)
    scheduler.run()
    assert channel.size == 0


# A kill lets the task go on at GOES_ON, which is clean-up, and not at STOPS.
HANDLERS = {
    "raises it by name": "except KeyError as error:\n  GOES_ON\n  raise error",
    "raises another": "except KeyError:\n  GOES_ON\n  raise ValueError from None",
    "bare": "except:\n  GOES_ON\n  world = world and None\n  raise",
    "bare, recovers": "except:\n  STOPS",
    "may recover": "except KeyError:\n  STOPS\n  if not world:\n    raise",
    "has given up": "except KeyError:\n  if world:\n    GOES_ON\n    raise",
    "may return": "except KeyError:\n  STOPS\n  if world:\n    return\n  raise",
    "loops": "except KeyError:\n  while [STOPS] and not world:\n    pass",
    "never ends": "except KeyError:\n  while True:\n    STOPS",
    "drains": (
        "except KeyError:\n  try:\n    while True:\n      GOES_ON\n      world.gone\n"
        "  except AttributeError:\n    pass\n  raise"
    ),
    "async for": "except:\n  GOES_ON\n  async for _ in nothing(): pass\n  raise",
    "in a with": "except BaseException:\n  with suppress():\n    GOES_ON\n    raise",
    "after a with": "except KeyError:\n  with suppress():\n    GOES_ON\n  raise",
    "group, recovers": "except* KeyError:\n  STOPS",
    "group, raises": "except* KeyError:\n  GOES_ON\n  raise",
    "finally that raises": "finally:\n  GOES_ON\n  raise ValueError",
    "finally that recovers": (
        "finally:\n  try:\n    1 / 0\n  except ZeroDivisionError:\n    GOES_ON"
    ),
}


@pytest.mark.parametrize("handler", HANDLERS.values(), ids=HANDLERS)
def test_an_except_is_clean_up_only_where_it_must_raise(handler):
    async def nothing():
        for each in ():
            yield each

    async def pause():
        await getpid()
        await getpid()
        log.append("went on")

    body = f"try:\n  raise KeyError\n{handler}".replace("\n", "\n  ")
    body = body.replace("GOES_ON", "await pause()").replace("STOPS", "await pause()")
    log, names = [], {"pause": pause, "nothing": nothing, "suppress": suppress}
    exec(f"async def task(world):\n  {body}", names)
    scheduler = scheduler_with(asker(timeout(1e9, names["task"](lambda: 0))))
    scheduler.step()
    scheduler.kill(1)
    with suppress(BaseExceptionGroup, KeyError):
        scheduler.run(max_steps=9)
    assert (log, scheduler.tasks) == (["went on"] * ("GOES_ON" in handler), {})


def test_an_except_that_must_raise_is_clean_up_inside_a_with_too():
    async def task():
        with suppress(ValueError):
            try:
                raise KeyError
            except BaseException:
                await getpid()
                await getpid()
                log.append("cleaned up")
                raise

    log = []
    with pytest.raises(KeyError):
        run(task(), kill(1))
    assert log == ["cleaned up"]


def test_a_timeout_is_on_time_in_a_fallback_that_may_raise():
    def fetch():
        try:
            raise KeyError
        except KeyError:
            if (yield from idler(1000)):
                raise

    scheduler = scheduler_with(asker(timeout(3, fetch())), tick=1)
    task = scheduler.tasks[1]
    scheduler.run(max_steps=5)
    assert isinstance(task.result, TimeoutError)


@pytest.mark.parametrize("way", ["anext with a default", "watched"])
def test_clean_up_is_seen_through_what_stands_between(way):
    async def clean_up():
        try:
            pass
        finally:
            await getpid()
            log.append("cleaned up")

    async def items():
        yield await clean_up()

    async def task():
        await (Recorder().watch(clean_up()) if way == "watched" else anext(items(), 0))

    log = []
    run(task(), kill(1))
    assert log == ["cleaned up"]


def test_a_call_that_kills_and_blocks_its_caller_in_clean_up_still_ends_it():
    class GiveUp(coro.SysCall):
        def handle(self, task, scheduler):
            scheduler.kill(task)
            scheduler.block(task, "nothing")

    def task():
        try:
            pass
        finally:
            yield GiveUp()

    assert run(task())[0].state == "killed"
