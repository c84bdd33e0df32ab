"""Small programs for the steppers' tests, which notebooks import as well."""

from collections import deque
from itertools import zip_longest

from coro import (
    Channel,
    Lock,
    Scheduler,
    TickClock,
    fork,
    getpid,
    kill,
    sleep,
    stacked,
    timeout,
    wait,
)
from coro.observe import Recorder, record


def trace_of(*coroutines, names=(), max_steps=10_000, **options):
    scheduler = Scheduler(clock=TickClock(tick=0), **options)
    for coroutine, name in zip_longest(coroutines, names):
        scheduler.spawn(coroutine, name=name)
    return record(scheduler, max_steps)


def countdown(n):
    while n > 0:
        yield n
        n -= 1
    return "lift-off"


def speaker(word, rounds):
    for i in range(rounds):
        print(word, i)
        yield


def ping_pong(rounds=3):
    tasks = speaker("ping", rounds), speaker("pong", rounds)
    return trace_of(*tasks, names=["ping", "pong"])


def child():
    me = yield getpid()
    print("I am task", me)
    return me * 10


def parent():
    task = yield fork(child())
    result = yield wait(task)
    print("the child gave", result)


def sleeper(seconds):
    try:
        yield sleep(seconds)
    finally:
        print("up")


def killer():
    victim = yield fork(sleeper(60))
    yield kill(victim)


def impatient():
    try:
        yield from timeout(2, sleeper(60))
    except TimeoutError:
        print("too slow")


def divider(n):
    yield
    return 1 / n


def inner(x):
    yield x
    return x + 1


def by_yield_from():
    y = yield from inner(1)
    yield y


def by_trampoline():
    def outer():
        y = yield inner(1)
        yield y

    return stacked(outer())


async def nap(x):
    await sleep(0)


async def by_await():
    await nap(1)
    await sleep(0)


def producer(channel):
    for item in "abc":
        yield from channel.put(item)
    channel.close()


def consumer(channel):
    for _ in range(3):
        yield sleep(2)
        item = yield from channel.get()
        print("got", item)


def conveyor():
    belt = Channel(2, name="belt")
    return trace_of(producer(belt), consumer(belt))


def philosopher(left, right):
    yield from left.acquire()
    yield from right.acquire()
    print("eating")
    right.release()
    left.release()


def dinner(scheduler, seats=2):
    forks = [Lock(f"fork {seat}") for seat in range(seats)]
    for seat, name in enumerate(["Ada", "Bo", "Cy", "Di", "Ed"][:seats]):
        scheduler.spawn(philosopher(forks[seat], forks[(seat + 1) % seats]), name=name)


def stuck_dinner(seats=2):
    scheduler = Scheduler(clock=TickClock())
    dinner(scheduler, seats)
    return record(scheduler)


def deposit(account):
    balance = account["balance"]
    yield
    account["balance"] = balance + 10


def bank(scheduler):
    account = {"balance": 0}
    scheduler.spawn(deposit(account), name="Ada")
    scheduler.spawn(deposit(account), name="Bo")
    return lambda: account["balance"]


def lost_deposit(balance):
    """Lose one of the two deposits."""
    return balance == 10


def squares(numbers):
    for n in numbers:
        yield n * n


def pipeline():
    recorder = Recorder()
    list(recorder.watch(squares(recorder.watch(countdown(2)))))
    return recorder.trace


class SysCall:
    """A learner's own, as in the lesson on system calls."""


class Kill(SysCall):
    def __init__(self, victim):
        self.victim = victim

    def __repr__(self):
        return "Kill()"


def own_scheduler():
    def boss():
        yield
        yield Kill(worker)

    ready = deque()
    with Recorder(ready=lambda: ready) as recorder:
        worker = recorder.watch(speaker("work", 9), "worker")
        ready += [worker, recorder.watch(boss())]
        while ready:
            task = ready.popleft()
            try:
                call = next(task)
            except StopIteration:
                print("one ended")
                continue
            if isinstance(call, Kill):
                ready.remove(call.victim)
                call.victim.close()
            ready.append(task)
    return recorder.trace


def crowd(tasks, rounds):
    return trace_of(*(speaker(n, rounds) for n in range(tasks)), max_steps=100_000)


def dropped_lock(scheduler):
    """Ada fails while she holds a lock that Bo wants."""

    def user(fails):
        yield from lock.acquire()
        if fails:
            raise KeyError("lost")
        lock.release()

    lock = Lock("door")
    scheduler.spawn(user(True), name="Ada")
    scheduler.spawn(user(False), name="Bo")


def hurried(scheduler):
    """Ada gives a sleep 2 seconds, and Bo only sleeps."""

    def ada():
        try:
            yield from timeout(2, sleep(5))
        except TimeoutError:
            return "late"
        return "in time"

    def bo():
        yield sleep(3)

    task = scheduler.spawn(ada(), name="Ada")
    scheduler.spawn(bo(), name="Bo")
    return lambda: task.result
