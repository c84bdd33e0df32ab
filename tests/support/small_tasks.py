"""Small tasks and shortcuts that many tests share."""

import io
from contextlib import redirect_stdout

from coro import Cancelled, Scheduler, TickClock


def scheduler_with(*coroutines, policy=None, tick=0, **options):
    """A scheduler on simulated time, with a task for each coroutine."""
    scheduler = Scheduler(policy, TickClock(tick), **options)
    for coroutine in coroutines:
        scheduler.spawn(coroutine)
    return scheduler


def run(*coroutines, **options):
    """Run the coroutines to their end, and give their tasks."""
    scheduler = scheduler_with(*coroutines, **options)
    tasks = list(scheduler.tasks.values())
    scheduler.run()
    return tasks


def idler(turns, result=None):
    for _ in range(turns):
        yield
    return result


def logger(log, name, steps):
    """Takes exactly `steps` steps, and logs its name in each."""
    log.append(name)
    for _ in range(steps - 1):
        yield
        log.append(name)


def failer(error, turns=0):
    yield from idler(turns)
    raise error


def asker(request):
    """Gives the answer to one request, or the exception that it raised."""
    try:
        return (yield from request)
    except Exception as error:
        return error


def tidy(log, name, request):
    """Waits on a request, and takes two steps to clean up if it is cancelled."""
    try:
        return (yield from request)
    except Cancelled:
        log.append(f"{name} cancelled")
        yield
        log.append(f"{name} clean")
        raise


def assert_nothing_left(scheduler):
    assert not scheduler.tasks
    assert not scheduler.ready
    assert not scheduler.timers.heap
    assert not scheduler.sockets.waiting


def wind_up(scheduler):
    """Kill what is left, so that no clean-up waits for the garbage collector."""
    with redirect_stdout(io.StringIO()):
        while scheduler.tasks:
            for id in list(scheduler.tasks):
                scheduler.kill(id)
            while scheduler.ready:
                scheduler.step()
