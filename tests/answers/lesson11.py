import time
from heapq import heapify, heappop, heappush
from itertools import count

import coro
from answers import right, slip, wrong


@right("back_off")
def by_powers(job, longest):
    for asked in count(1):
        if job.finished():
            return asked
        yield from coro.sleep(min(2 ** (asked - 1), longest))


@wrong("back_off", None)
def sleeps_first(job, longest):
    for asked in count(1):
        yield coro.sleep(min(2 ** (asked - 1), longest))
        if job.finished():
            return asked


@wrong("back_off", "No pause may be more")
def has_no_cap(job, longest):
    for asked in count(1):
        if job.finished():
            return asked
        yield coro.sleep(2 ** (asked - 1))


@wrong("back_off", None)
def adds_one(job, longest):
    for asked in count(1):
        if job.finished():
            return asked
        yield coro.sleep(min(asked, longest))


@wrong("back_off", "counted too")
def counts_sleeps(job, longest):
    for sleeps in count():
        if job.finished():
            return sleeps
        yield coro.sleep(min(2**sleeps, longest))


@wrong("back_off", "stops every task")
def sleeps_the_thread(job, longest):
    for asked in count(1):
        if job.finished():
            return asked
        time.sleep(0.001)
        yield


@wrong("back_off", "no `yield` before it")
def forgets_the_yield(job, longest):
    for asked in count(1):
        if job.finished():
            return asked
        coro.sleep(min(2 ** (asked - 1), longest))
        yield


@wrong("back_off", "no brackets after it")
def never_calls_finished(job, longest):
    asked = 1
    while not job.finished:
        yield coro.sleep(min(2 ** (asked - 1), longest))
        asked += 1
    return asked


@right("metronome")
def by_a_running_deadline(period, times, work, clock):
    deadline = clock.now
    while times:
        if clock.now < deadline:
            yield coro.sleep(deadline - clock.now)
        yield from work()
        deadline, times = deadline + period, times - 1


@wrong("metronome", "takes time too")
def sleeps_a_whole_period(period, times, work, clock):
    for beat in range(times):
        if beat:
            yield coro.sleep(period)
        yield from work()


@wrong("metronome", "no beat to wait for")
def sleeps_after_the_last(period, times, work, clock):
    start = clock.now
    for beat in range(1, times + 1):
        yield from work()
        yield coro.sleep(max(0, start + beat * period - clock.now))


@wrong("metronome", "does not start at 0")
def counts_from_zero(period, times, work, clock):
    for beat in range(times):
        yield coro.sleep(max(0, beat * period - clock.now))
        yield from work()


@wrong("metronome", "was negative")
def sleeps_backwards(period, times, work, clock):
    start = clock.now
    for beat in range(times):
        yield coro.sleep(start + beat * period - clock.now)
        yield from work()


@wrong("metronome", "start a late beat at once")
def counts_from_the_last_beat(period, times, work, clock):
    deadline = clock.now
    for _ in range(times):
        yield coro.sleep(max(0, deadline - clock.now))
        deadline = clock.now + period
        yield from work()


@wrong("metronome", "Only the scheduler may wait that way")
def hogs_the_clock(period, times, work, clock):
    start = clock.now
    for beat in range(times):
        clock.wait_until(start + beat * period)
        yield from work()


@right("timers")
class Rebuilding:
    def __init__(self):
        self.heap, self.keys = [], count()

    def add(self, deadline, task):
        entry = (deadline, next(self.keys), task)
        heappush(self.heap, entry)
        return entry

    def cancel(self, key):
        if key in self.heap:
            self.heap.remove(key)
            heapify(self.heap)

    def next_deadline(self):
        return self.heap[0][0] if self.heap else None

    def pop_due(self, now):
        due = []
        while self.heap and self.heap[0][0] <= now:
            due.append(heappop(self.heap)[-1])
        return due


@wrong("timers", "compare two tasks")
class WithoutTickets(Rebuilding):
    def add(self, deadline, task):
        heappush(self.heap, (deadline, task))
        return deadline, task


@wrong("timers", "must do nothing")
class CancelsOnlyOnce(Rebuilding):
    def cancel(self, key):
        self.heap.remove(key)
        heapify(self.heap)


@wrong("timers", "needs `heapify`")
class BreaksTheHeap(Rebuilding):
    def cancel(self, key):
        if key in self.heap:
            self.heap.remove(key)


@wrong("timers", "would wait for nothing")
class LeavesTheDeadOnTop(Rebuilding):
    def add(self, deadline, task):
        entry = [deadline, next(self.keys), task]
        heappush(self.heap, entry)
        return entry

    def cancel(self, key):
        key[-1] = None

    def pop_due(self, now):
        return [task for task in super().pop_due(now) if task is not None]


@wrong("timers", "Is its key a `len`?")
class ReusesTickets(Rebuilding):
    def add(self, deadline, task):
        key = len(self.heap)
        heappush(self.heap, (deadline, next(self.keys), key, task))
        return key

    def cancel(self, key):
        self.heap = sorted(entry for entry in self.heap if entry[2] != key)


@wrong("timers", None)
class OneTimerForEachTask:
    def __init__(self):
        self.deadlines = {}

    def add(self, deadline, task):
        self.deadlines[task] = deadline
        return task

    def cancel(self, key):
        self.deadlines.pop(key, None)

    def next_deadline(self):
        return min(self.deadlines.values(), default=None)

    def pop_due(self, now):
        tasks = sorted(self.deadlines, key=self.deadlines.get)
        due = [task for task in tasks if self.deadlines[task] <= now]
        for task in due:
            del self.deadlines[task]
        return due


slip("back_off", "min(", "max(", "No pause may be more")
slip("back_off", "while not", "while", None)
slip("back_off", "return questions", "return pause", "counted too")
slip("back_off", "        questions += 1", "    questions += 1", "is in no loop")
slip("metronome", "range(times)", "range(times + 1)", None)
slip("metronome", "yield from work()", "yield work()", "does not run it")
slip("metronome", " - clock.now", "", "takes time too")
slip("timers", "return key", "pass", "`add` returns nothing")
slip("timers", "<= now", "< now", "exactly `now`")
slip("timers", "(deadline, key))", "(key, deadline))", None)
slip("metronome", "start + beat", "clock.now + beat", "takes time too")
slip("back_off", "pause = 1", "pause = 2", "its first value")
slip("back_off", "pause = 1", "pause = 0", "asked twice")
slip("back_off", "while not", "if not", None)
slip("metronome", "range(times)", "times", None)
slip("metronome", "beat * period", "(beat + 1) * period", "due at once")
slip("metronome", "        yield from", "    yield from", "run in every round")
slip("timers", "not in self.live", "in self.live", None)
slip("timers", "return self.heap[0][0]", "return self.heap[0]", "a deadline alone")
slip("timers", "append(self.live.pop(key))", "append(key)", None)
slip("timers", "due.append(", "due.insert(0, ", None)
slip("timers", "self.live.pop(key, None)", "self.live.get(key)", None)
slip("timers", "<= now", ">= now", None)
slip("timers", "= heappop(self.heap)", "= self.heap[0]", None)
slip("timers", " if self.heap else None", "", "item that is not there")
slip("timers", "if key in self.live:\n                ", "", None)
slip(
    "metronome",
    "yield coro.sleep(max(0, start + beat * period - clock.now))",
    "while clock.now < start + beat * period: yield",
    "lets no time pass",
)
slip(
    "timers",
    "def __init__(self):\n        self.heap = []\n        self.live = {}\n        "
    "self.keys",
    "heap = []\n    live = {}\n    keys",
    "its own timers",
)


slip(
    "back_off",
    "while not job.finished():",
    "done = job.finished()\n    while not done:",
    "is in no loop",
)


slip(
    "metronome",
    "start + beat * period - clock.now",
    "clock.now - start - beat * period",
    None,
)


slip("timers", "next(self.keys)", "len(self.live)", "Is its key a `len`?")


slip("back_off", "2 * pause", "2 * questions", None)
slip("metronome", "= clock.now", "= int(clock.now)", "does not start at 0")
slip(
    "metronome", "yield from work()", "for each in work(): yield each", "got no answer"
)
slip("timers", "key in self.live:", "self.live.get(key) not in [None, *due]:", None)
slip(
    "timers",
    "    def next_deadline(self):\n",
    "",
    "return self.heap[0][0]",
    "\n    def next_deadline(self):\n        return self.heap[0][0]",
    "would wait for nothing",
)
slip("back_off", "pause = 1", "global pause\n    pause = 1", "share a variable")
slip("back_off", "pause = 1", "global questions\n    pause = 1", "share a variable")
slip("back_off", "2 * pause", "pause**2", "did not grow")
