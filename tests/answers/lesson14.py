from collections import deque
from contextlib import suppress
from weakref import WeakKeyDictionary

import coro
from answers import changed, right, slip, wrong


@right("with_lock")
def release_on_each_path(lock, work):
    yield lock.acquire()
    try:
        result = yield from work
    except BaseException:
        lock.release()
        raise
    lock.release()
    return result


@wrong("with_lock", "skips your `release()`")
def no_finally(lock, work):
    yield from lock.acquire()
    result = yield from work
    lock.release()
    return result


@wrong("with_lock", "Acquire before the `try`")
def acquire_inside_try(lock, work):
    try:
        yield from lock.acquire()
        return (yield from work)
    finally:
        lock.release()


@wrong("with_lock", "killed and kept the lock")
def except_exception(lock, work):
    yield from lock.acquire()
    try:
        result = yield from work
    except Exception:
        lock.release()
        raise
    lock.release()
    return result


@wrong("with_lock", "no `return` with a value")
def result_dropped(lock, work):
    yield from lock.acquire()
    try:
        yield from work
    finally:
        lock.release()


@wrong("with_lock", "no `yield from` before it")
def acquire_not_yielded(lock, work):
    lock.acquire()
    try:
        return (yield from work)
    finally:
        lock.release()


@wrong("with_lock", None)
def released_too_soon(lock, work):
    yield from lock.acquire()
    lock.release()
    return (yield from work)


@right("semaphore")
class Gates:
    """Each waiter blocks on a channel of its own, and closing it lets the waiter in."""

    def __init__(self, places):
        self.free, self.gates = places, deque()

    def acquire(self):
        if self.free:
            self.free -= 1
            return
        self.gates.append(gate := coro.Channel())
        with suppress(coro.ChannelClosed):
            yield from gate.get()

    def release(self):
        if self.gates:
            self.gates.popleft().close()
        else:
            self.free += 1


@wrong("semaphore", "never do more")
class CountsAndWakes(Gates):
    def release(self):
        self.free += 1
        if self.gates:
            self.gates.popleft().close()


@wrong("semaphore", "Can another task take")
class TakesItAfterWaking(CountsAndWakes):
    def acquire(self):
        if self.free <= 0:
            self.gates.append(gate := coro.Channel())
            with suppress(coro.ChannelClosed):
                yield from gate.get()
        self.free -= 1


@wrong("semaphore", None)
class NewestFirst(Gates):
    def release(self):
        self.gates.reverse()
        super().release()
        self.gates.reverse()


@wrong("semaphore", "should be blocked")
class Polls(Gates):
    def acquire(self):
        while not self.free:
            yield
        self.free -= 1


@wrong("semaphore", None)
class NeverWakes(Gates):
    def release(self):
        self.free += 1


@wrong("semaphore", None)
class OnePlace(Gates):
    def __init__(self, places):
        super().__init__(1)


def pay_holding(locks, source, target, amount):
    for lock in locks:
        yield from lock.acquire()
    yield from source.pay(target, amount)
    for lock in locks:
        lock.release()


@right("stuck_transfer")
def highest_first(source, target, amount):
    locks = [source.lock, target.lock]
    if source.number < target.number:
        locks.reverse()
    yield from pay_holding(locks, source, target, amount)


@wrong("stuck_transfer", "in one order")
def only_the_first_account_is_special(source, target, amount):
    locks = [source.lock, target.lock]
    if (source.number, target.number) == (2, 1):
        locks.reverse()
    yield from pay_holding(locks, source, target, amount)


@wrong("stuck_transfer", "`.lock` of each held")
def source_only(source, target, amount):
    yield from pay_holding([source.lock], source, target, amount)


@wrong("stuck_transfer", "the wrong way")
def money_sorted_too(source, target, amount):
    source, target = sorted([source, target], key=lambda account: account.number)
    yield from pay_holding([source.lock, target.lock], source, target, amount)


BANK = coro.Lock("bank")


@wrong("stuck_transfer", "did not overlap")
def one_big_lock(source, target, amount):
    yield from pay_holding([BANK], source, target, amount)


OWN_LOCKS = WeakKeyDictionary()


@wrong("stuck_transfer", "was free")
def locks_of_its_own(source, target, amount):
    accounts = sorted([source, target], key=lambda account: account.number)
    locks = [OWN_LOCKS.setdefault(account, coro.Lock()) for account in accounts]
    yield from pay_holding(locks, source, target, amount)


@right("stuck_transfer")
def its_own_locks_as_well(source, target, amount):
    accounts = sorted([source, target], key=lambda account: account.number)
    locks = [OWN_LOCKS.setdefault(account, coro.Lock()) for account in accounts]
    yield from pay_holding([*locks, source.lock, target.lock], source, target, amount)


def forward(source, target):
    with suppress(coro.ChannelClosed):
        while True:
            yield from target.put((yield from source.get()))


@right("merge_channels")
def fork_and_wait(sources, target):
    tasks = []
    for source in sources:
        tasks.append((yield coro.fork(forward(source, target))))
    for task in tasks:
        yield coro.wait(task)
    target.close()


@wrong("merge_channels", "a task of its own")
def one_after_another(sources, target):
    for source in sources:
        yield from forward(source, target)
    target.close()


@wrong("merge_channels", "when it was closed")
def closes_without_waiting(sources, target):
    for source in sources:
        yield coro.fork(forward(source, target))
    target.close()


@wrong("merge_channels", "still waits for more")
def never_closes(sources, target):
    yield from coro.gather(*[forward(source, target) for source in sources])


@wrong("merge_channels", "back-pressure is lost")
def through_a_large_buffer(sources, target):
    buffer = coro.Channel(1000)

    def fill():
        yield from coro.gather(*[forward(source, buffer) for source in sources])
        buffer.close()

    yield from coro.gather(fill(), forward(buffer, target))
    target.close()


@wrong("stuck_transfer", None)
def moves_the_money_itself(source, target, amount):
    source.balance -= amount
    target.balance += amount
    yield


@wrong("semaphore", "should be blocked")
class PollsEverySecond:
    def __init__(self, places):
        self.free, self.line = places, deque()

    def acquire(self):
        self.line.append(me := object())
        while not self.free or self.line[0] is not me:
            yield coro.sleep(1)
        self.line.popleft()
        self.free -= 1

    def release(self):
        self.free += 1


slip(
    "with_lock",
    "lock.release()",
    "yield from lock.release()",
    "Leave out the `yield from`",
)
slip("with_lock", "from work", "from work()", "a generator already")
slip("with_lock", "yield from lock.acquire()", "pass", "exactly once")
slip("semaphore", "> 0", "> 1", None)
slip(
    "semaphore",
    'scheduler.block(task, "a free place")',
    "pass",
    None,
)
slip("semaphore", "self.free += 1", "pass", "before this task came")
slip("stuck_transfer", "account.number", "account.balance", "in one order")
slip(
    "stuck_transfer",
    "second.lock.acquire",
    "first.lock.acquire",
    None,
)
slip("stuck_transfer", "first.lock.release()", "pass", None)
slip("merge_channels", "target.put", "source.put", None)
slip("merge_channels", "put(item)", "put(source)", None)
right("stuck_transfer")(changed("stuck_transfer", "account.number", "id(account)"))
right("stuck_transfer")(changed("stuck_transfer", "account.number", "id(account.lock)"))
slip(
    "semaphore",
    "if self.waiters:",
    "while self.waiters: pass\n        if self.waiters:",
    None,
)
slip(
    "merge_channels",
    "target.close()",
    "yield coro.sleep(1)\n    target.close()",
    "still waits for more",
)


@wrong("semaphore", None)
class WakesTheSameWaiterTwice:
    def __init__(self, places):
        self.free, self.gates = places, deque()

    def acquire(self):
        if self.gates or not self.free:
            self.gates.append(gate := coro.Channel())
            with suppress(coro.ChannelClosed):
                yield from gate.get()
            self.gates.popleft()
        self.free -= 1

    def release(self):
        self.free += 1
        if self.gates:
            self.gates[0].close()


@wrong("with_lock", "Acquire before the `try`")
def releases_if_anyone_holds_it(lock, work):
    try:
        yield from lock.acquire()
        return (yield from work)
    finally:
        if lock.owner:
            lock.release()


@wrong("with_lock", "also catches `Cancelled`")
def keeps_the_kill(lock, work):
    yield from lock.acquire()
    try:
        with suppress(coro.Cancelled):
            return (yield from work)
    finally:
        lock.release()


@wrong("semaphore", "Can another task take")
class TestsAgainAfterWaking:
    def __init__(self, places):
        self.free, self.gates = places, deque()

    def acquire(self):
        while not self.free:
            self.gates.append(gate := coro.Channel())
            with suppress(coro.ChannelClosed):
                yield from gate.get()
        self.free -= 1

    def release(self):
        self.free += 1
        if self.gates:
            self.gates.popleft().close()


@wrong("semaphore", "Can another task take")
class WakesThemAll(TestsAgainAfterWaking):
    def release(self):
        self.free += 1
        while self.gates:
            self.gates.popleft().close()


slip("semaphore", "self.free += 1", "self.free = 1", "before this task came")
slip(
    "semaphore",
    "self.waiters = deque()",
    "Semaphore.waiters = deque()",
    "a queue of its own",
)

RELEASE = "    finally:\n        lock.release()"
slip(
    "with_lock",
    RELEASE,
    "    except BaseException:\n        lock.release()\n        raise",
    None,
)
slip(
    "with_lock",
    RELEASE,
    "    except Exception:\n        lock.release()\n        raise\n" + RELEASE,
    "exactly once",
)
slip(
    "with_lock",
    "return (yield from work)",
    "yield from work\n        return lock",
    None,
)
slip(
    "with_lock",
    "return (yield from work)",
    "for step in work: yield step\n        return step",
    None,
)
slip("semaphore", "> 0", ">= 0", None)
slip("semaphore", "self.semaphore.free > 0", "self.free > 0", None)
slip("semaphore", "append((task, scheduler))", "append(task)", None)
slip(
    "semaphore",
    "append((task, scheduler))",
    "append((scheduler, task))",
    None,
)
slip("semaphore", "(coro.SysCall)", "", None)
slip(
    "semaphore",
    "self.free += 1",
    "self.free += 1\n        yield",
    "makes `release` a generator function",
)
slip(
    "stuck_transfer",
    ", key=lambda account: account.number",
    "",
    "no order of their own",
)
slip("stuck_transfer", "first.lock.acquire", "first.acquire", None)
slip(
    "stuck_transfer",
    "yield from source.pay",
    "if first is source: yield from source.pay",
    None,
)
slip(
    "stuck_transfer",
    "    yield from first",
    "    while source.lock.owner or target.lock.owner: yield\n    yield from first",
    None,
)
slip("merge_channels", "while True", "while not source.closed", "can still hold items")
slip(
    "merge_channels",
    "yield from target.put",
    "if item is not None: yield from target.put",
    "are items too",
)
slip("merge_channels", "while True", "for item in source", "cannot read a channel")
slip("merge_channels", "return\n", "continue\n", None)
slip("merge_channels", "return\n", "return target.close()\n", "when it was closed")
slip(
    "merge_channels",
    "            try:",
    "            item = yield from source.get()\n            try:",
    "    item = yield from source.get()\n            except",
    "    yield from target.put(item)\n            except",
    "return\n            yield from target.put(item)",
    "return",
    None,
)
slip(
    "with_lock",
    "from work",
    "coro.wait((yield coro.fork(work)))",
    "def ",
    "import coro\ndef ",
    None,
)
slip(
    "semaphore",
    "scheduler.wake(task)",
    "scheduler.ready.append(task)",
    None,
)
slip("stuck_transfer", "pay(target, amount)", "pay(amount, target)", None)

slip(
    "semaphore",
    "scheduler.wake(task)",
    "scheduler.wake(task); self.free -= 1",
    "free > 0",
    "free != 0",
    "never do more",
)


slip(
    "semaphore",
    "self.free = places",
    "self.free = self.places = places",
    "self.free += 1",
    "self.free = self.places",
    "never do more",
)
slip(
    "semaphore",
    "return TakePlace(self)",
    "free = self.free\n        yield TakePlace(self)\n"
    "        if not free: self.free = max(0, self.free - 1)",
    "before this task came",
)
slip(
    "semaphore",
    "return TakePlace(self)",
    "if not self.free: return (yield TakePlace(self))\n"
    "        yield\n        self.free -= 1",
    None,
)
slip(
    "stuck_transfer",
    "def ",
    "import coro\nGATE = coro.Lock()\ndef ",
    "yield from first",
    "yield from GATE.acquire()\n    yield from first",
    "try:",
    "GATE.release()\n    try:",
    "did not overlap",
)
