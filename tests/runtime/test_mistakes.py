import asyncio
import gc
import math
import warnings

import pytest
from small_tasks import asker, idler, run, scheduler_with

import coro
from coro import Channel, Lock, Scheduler, getpid, sleep


def no_yield():
    return 3


async def async_generator():
    yield


@pytest.mark.parametrize(
    ("thing", "advice"),
    [
        (idler, r"Did you mean `idler\(\)`"),
        (no_yield(), "no `yield` in it"),
        (async_generator(), "Remove the `async`"),
        ([idler(1)], "one by one"),
    ],
)
@pytest.mark.parametrize(
    "taker",
    [
        lambda thing: Scheduler().spawn(thing),
        lambda thing: coro.timeout(1, thing),
        coro.fork,
        coro.gather,
        coro.stacked,
    ],
)
def test_what_is_not_a_generator_is_refused_with_the_likely_fix(taker, thing, advice):
    with pytest.raises(TypeError, match=advice):
        taker(thing)


def test_a_generator_is_spawned_only_once():
    scheduler, generator = Scheduler(), idler(2)
    scheduler.spawn(generator)
    with pytest.raises(ValueError, match="already been spawned"):
        scheduler.spawn(generator)
    scheduler.step()
    with pytest.raises(ValueError, match="already started"):
        Scheduler().spawn(generator)
    scheduler.run()
    for again in (scheduler.spawn, coro.stacked):
        with pytest.raises(ValueError, match="already finished"):
            again(generator)


class SysCall:
    """As a reader builds it in lesson 08."""


class GetPid(SysCall):
    pass


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda: idler(1), r"yield from idler\(...\)"),
        (lambda: coro.timeout(1, idler(1)), r"yield from timeout\(...\)"),
        (lambda: idler, r"`yield from idler\(\)`"),
        (lambda: getpid, r"`yield getpid\(\)`"),
        (lambda: no_yield, "calls nothing but system calls"),
        (GetPid, "your own SysCall"),
        (lambda: coro.retval(1), "only a trampoline"),
        (lambda: coro.kill("worker"), "task_or_id"),
        (lambda: coro.wait(idler(1)), "task_or_id"),
    ],
)
def test_a_wrong_yield_raises_at_that_yield_and_harms_no_other_task(make, advice):
    def task():
        with pytest.raises(TypeError, match=advice):
            yield make()
        return "caught"

    assert [each.result for each in run(task(), idler(3, "fine"))] == ["caught", "fine"]


def test_asyncio_sleep_fails_at_its_line_with_or_without_a_loop():
    async def task():
        try:
            await asyncio.sleep(100)
        except Exception as error:
            return error

    async def inside_asyncio():
        return run(task())[0].result

    assert isinstance(run(task())[0].result, RuntimeError)
    assert "coro.sleep" in str(asyncio.run(inside_asyncio()))


@pytest.mark.parametrize(
    ("forgotten", "word"),
    [
        (lambda: sleep(1), "sleep.*`yield`"),
        (lambda: coro.fork(idler(1)), "fork.*`yield`"),
        (lambda: Lock().acquire(), "acquire.*`yield from`"),
        (lambda: Channel().put(1), "put.*`yield from`"),
        (lambda: coro.timeout(1, sleep(1)), "timeout.*`yield from`"),
        (lambda: coro.gather(sleep(1)), "gather.*`yield from`"),
    ],
)
def test_a_call_with_no_yield_warns_once_and_names_the_word(forgotten, word):
    with pytest.warns(RuntimeWarning, match=word) as warned:
        forgotten()
    assert [each.filename for each in warned] == [__file__]


def test_correct_code_and_bad_arguments_get_no_warning():
    with warnings.catch_warnings(record=True, action="always") as warned:
        scheduler = scheduler_with(
            asker(coro.timeout(1, asker(sleep(5)))),
            coro.gather(asker(sleep(1))),
            Lock().acquire(),
        )
        scheduler.kill(1)
        scheduler.kill(2)
        scheduler.run()
        for call in (sleep, coro.fork, coro.wait_readable):
            with pytest.raises(TypeError):
                call("bad")
            with pytest.raises(TypeError):
                call()
        by_hand = (getpid() for _ in range(2))
        next(by_hand)
        by_hand.send(1)
        gc.collect()
    assert [str(each.message) for each in warned] == []


@pytest.mark.parametrize(
    ("mistake", "kind", "name"),
    [
        (lambda: sleep(-1), ValueError, "seconds"),
        (lambda: sleep("1"), TypeError, "seconds"),
        (lambda: sleep(math.nan), ValueError, "seconds"),
        (lambda: coro.timeout(None, idler(1)), TypeError, "seconds"),
        (lambda: coro.RoundRobin(quantum=0), ValueError, "quantum"),
        (lambda: coro.RoundRobin(quantum=1.5), TypeError, "quantum"),
        (lambda: coro.Priority(decay=-1), ValueError, "decay"),
        (lambda: coro.TickClock(tick=-1), ValueError, "tick"),
        (lambda: Channel(0), ValueError, "capacity"),
        (lambda: Scheduler(policy=coro.Lifo), TypeError, r"policy=Lifo\(\)"),
        (lambda: Scheduler(clock=coro.TickClock), TypeError, r"clock=TickClock\(\)"),
        (lambda: Scheduler(coro.TickClock()), TypeError, "policy must have push"),
        (lambda: Scheduler(scheduler_with(idler(1)).ready), ValueError, "policy"),
        (lambda: Scheduler(on_yield=[]), TypeError, "on_yield"),
        (lambda: Scheduler().spawn(idler(1), priority="high"), TypeError, "priority"),
        (lambda: Scheduler().spawn(idler(1), priority=math.nan), ValueError, "prior"),
        (lambda: Scheduler().run(max_steps=-1), ValueError, "max_steps"),
    ],
)
def test_a_bad_argument_is_named(mistake, kind, name):
    with pytest.raises(kind, match=name):
        mistake()


def test_a_task_cannot_run_its_own_scheduler():
    def task():
        yield scheduler.run()

    scheduler = scheduler_with(task())
    with pytest.raises(RuntimeError, match="the scheduler that is running it"):
        scheduler.run()


def test_a_list_of_results_is_not_taken_for_a_list_of_coroutines():
    with pytest.raises(TypeError, match="If that is what your function returned"):
        coro.timeout(1, ["/a", "/b"])
