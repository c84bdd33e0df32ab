"""An error that is on its way out is heard of, whatever cuts its clean-up short."""

import random
import traceback
from contextlib import asynccontextmanager, nullcontext, suppress
from itertools import count
from textwrap import indent

import pytest
from small_tasks import scheduler_with

import coro
from coro import Cancelled, gather, getpid, sleep, timeout, wait


async def nap():
    await sleep(2)


def plain_nap():
    yield from sleep(2)


@asynccontextmanager
async def closing_slowly():
    try:
        yield
    finally:
        await nap()


async def recovers():
    try:
        raise KeyError
    except KeyError:
        await nap()


# With no kill, each lets the error of WORK through.
SHAPES = [
    "try:\nWORK\nfinally:\n  PAUSE\n  PAUSE",
    "try:\nWORK\nexcept BaseException:\n  PAUSE\n  raise",
    "try:\nWORK\nexcept Exception:\n  PAUSE\n  if raised:\n    raise",
    "try:\nWORK\nexcept Exception as error:\n  PAUSE\n  raise OSError from error",
    "try:\nWORK\nexcept Exception:\n  with nullcontext():\n    PAUSE\n    raise",
    "try:\nWORK\nfinally:\n  try:\n    {}[0]\n  except KeyError:\n    PAUSE",
    "try:\n  {}[0]\nexcept KeyError:\nWORK",
    "async with closing_slowly():\nWORK",
    "try:\n  try:\n  WORK\n  finally:\n    PAUSE\nexcept Cancelled:\n  pass",
    (
        "try:\n  try:\n  WORK\n  except Exception as error:\n"
        "    raise ExceptionGroup('two', [error, KeyError()])\n"
        "except* KeyError:\n  PAUSE"
    ),
]
PAUSES = ["sleep(2)", "nap()", "gather(sleep(2), nap())", "timeout(9, nap())"]
PAUSES += ["coro.stacked(plain_nap())", "recovers()", "getpid()"]
CALLS = ["{}", "gather({})", "gather({}, {})", "timeout(3, {})", "timeout(99, {})"]
CALLS += ["wait(await coro.fork({}))"]


def program(seed):
    rng, text = random.Random(seed), ""
    for level in range(2):
        work = "await getpid()\nraise fresh()"
        if level:
            work = "await " + rng.choice(CALLS).format("f0()", "f0()")
        shape = SHAPES[seed % len(SHAPES)] if level == 0 else rng.choice(SHAPES)
        shape = shape.replace("  WORK", indent(work, "    "))
        shape = shape.replace("WORK", indent(work, "  "))
        while "PAUSE" in shape:
            shape = shape.replace("PAUSE", f"await {rng.choice(PAUSES)}", 1)
        text += f"async def f{level}():\n{indent(shape, '  ')}\n"
    return text


def told_by(error):
    """Its words, and those of each error that it carries."""
    errors = [error]
    for each in errors:
        carried = each.__cause__, each.__context__, *getattr(each, "exceptions", ())
        errors += [other for other in carried if other and other not in errors]
    return repr([(each, getattr(each, "__notes__", "")) for each in errors])


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.filterwarnings("ignore:Exception ignored .*<coroutine object")
@pytest.mark.parametrize("again", [False, True], ids=["once", "at each later step"])
def test_clean_up_of_many_shapes_killed_at_every_step(again):
    def fresh():
        raised.append(f"boom {len(raised)}!")
        return ValueError(raised[-1])

    for seed in range(200):
        raised, text = [], program(seed)
        names = globals() | {"fresh": fresh, "raised": raised}
        exec(text, names)
        for moment in count():
            raised.clear()
            rng, scheduler = random.Random(moment), scheduler_with(names["f1"]())
            steps, told = 0, ""
            while scheduler.wait_for_ready():
                if steps == moment or (again and steps > moment):
                    scheduler.kill(rng.choice([*scheduler.tasks]))
                scheduler.step()
                steps += 1
            try:
                scheduler.run()
            except (Exception, BaseExceptionGroup) as error:
                told = told_by(error)
            assert all(each in told for each in raised), f"step {moment}\n{text}"
            if steps <= moment:
                break


async def job(pause):
    try:
        raise ValueError("boom")
    finally:
        await pause


def killed_at_five(coroutine):
    async def killer():
        await sleep(5)
        await coro.kill(1)

    return scheduler_with(coroutine, killer())


@pytest.mark.parametrize("inside", [lambda pause: pause, gather])
def test_run_raises_the_error_itself(inside):
    with pytest.raises(ValueError, match="boom") as caught:
        killed_at_five(job(inside(sleep(10)))).run()
    assert "cut short" in caught.value.__notes__[0]


@pytest.mark.parametrize("pause", [lambda: timeout(1, nap()), lambda: wait(2)])
def test_an_error_of_the_clean_up_shows_the_first_in_its_traceback(pause):
    scheduler = scheduler_with(job(pause()), nap(), coro.kill(2))
    with pytest.raises((TimeoutError, coro.TaskKilled)) as caught:
        scheduler.run()
    assert "ValueError: boom" in "".join(traceback.format_exception(caught.value))


def test_an_error_that_was_being_recovered_from_is_not_raised():
    async def patient():
        try:
            await job(getpid())
        except ValueError:
            await sleep(10)
        raise KeyError

    scheduler = killed_at_five(patient())
    task = scheduler.tasks[1]
    scheduler.run()
    assert task.state == "killed"


def test_a_waiter_that_is_killed_before_it_hears_leaves_the_error_to_run():
    async def waiter(task):
        with suppress(coro.TaskKilled):
            await wait(task)

    scheduler = scheduler_with(job(sleep(10)))
    second = scheduler.spawn(waiter(first := scheduler.tasks[1]))
    scheduler.run(max_steps=2)
    scheduler.kill(first)
    scheduler.step()
    scheduler.kill(second)
    with pytest.raises(ValueError, match="boom"):
        scheduler.run()


def test_a_task_that_catches_its_kill_does_not_take_the_error_with_it():
    async def polite():
        with nullcontext(), suppress(Cancelled):
            await timeout(99, job(sleep(10)))

    with pytest.raises(ValueError, match="boom"):
        killed_at_five(polite()).run()


@pytest.mark.parametrize(
    ("recovery", "is_raised"),
    [
        ("await sleep(10)\nassert coro, f'{coro} is missing'", False),
        ("try:\n  await sleep(10)\nexcept Cancelled:\n  raise", False),
        ("try:\n  await sleep(10)\nexcept OSError:\n  raise", False),
        ("await sleep(10)\nassert coro\nraise", True),
        ("try:\n  await sleep(10)\nexcept OSError:\n  raise error", True),
        ("try:\n  await sleep(10)\nfinally:\n  raise", True),
    ],
)
def test_only_a_raise_that_can_pass_the_error_on_counts(recovery, is_raised):
    # It is text, since pytest would turn each `assert` into a `raise`.
    text = "try:\n  raise ValueError\nexcept ValueError as error:\n"
    text += indent(recovery, "  ")
    exec(f"async def patient():\n{indent(text, '  ')}", names := {**globals()})
    with pytest.raises(ValueError) if is_raised else nullcontext():
        killed_at_five(names["patient"]()).run()


def test_an_error_that_a_context_manager_has_caught_is_not_raised():
    @asynccontextmanager
    async def forgiving():
        try:
            yield
        except ValueError:
            await sleep(10)

    async def patient():
        async with forgiving():
            raise ValueError

    scheduler = killed_at_five(patient())
    task = scheduler.tasks[1]
    scheduler.run()
    assert task.state == "killed"
