"""Random asyncio programs that race, and loops for them that owe nothing to coro."""

import asyncio
import contextlib
import heapq
import itertools
import random
import selectors

DEEDS = [
    *["sleep"] * 5,
    *("turn", "locked", "limited", "put", "get", "set", "wait", "cancel", "join"),
    *("timeout", "wait_for", "call_later", "instant", "raise", "first", "generator"),
]
ENDINGS = ["gather", "gather all", "group", "one by one", "leave", "deadline"]


def program(seed, workers=2, deeds=2):
    """Gives `main(delay)`, whose result tells the order of all that happened."""
    dice = random.Random(seed)
    scripts = [dice.choices(DEEDS, k=dice.randint(1, deeds)) for _ in range(workers)]
    ending = dice.choice(ENDINGS)

    async def main(delay=lambda: 1):
        loop, log, tasks = asyncio.get_running_loop(), [], []
        lock, places = asyncio.Lock(), asyncio.Semaphore(1)
        queue, event = asyncio.Queue(1), asyncio.Event()

        async def numbers():
            try:
                yield 1
            finally:
                await asyncio.sleep(delay())
                log.append("closed")

        async def do(deed, other):
            match deed:
                case "sleep":
                    await asyncio.sleep(delay())
                case "turn":
                    await asyncio.sleep(0)
                case "locked" | "limited":
                    async with lock if deed == "locked" else places:
                        await asyncio.sleep(delay())
                case "put":
                    await queue.put(1)
                case "get":
                    await queue.get()
                case "set":
                    event.set()
                case "wait":
                    await event.wait()
                case "cancel":
                    other.cancel()
                case "join":
                    await asyncio.wait([other])
                case "timeout":
                    async with asyncio.timeout(delay()):
                        await asyncio.sleep(delay())
                case "wait_for":
                    await asyncio.wait_for(event.wait(), delay())
                case "first":
                    await asyncio.wait([other], timeout=delay())
                case "call_later":
                    loop.call_later(delay(), lambda: (log.append("rang"), event.set()))
                case "instant":
                    loop.call_later(0, log.append, "at once")
                case "generator":
                    async with contextlib.aclosing(numbers()) as each:
                        await anext(each)
                case "raise":
                    if len(log) % 2:
                        raise ValueError

        async def worker(number):
            try:
                for deed in scripts[number]:
                    try:
                        await do(deed, tasks[number - 1])
                        log.append((number, deed))
                    except TimeoutError:
                        log.append((number, "late"))
            except asyncio.CancelledError:
                log.append((number, "cancelled"))
                raise

        if ending == "group":
            async with asyncio.TaskGroup() as group:
                tasks += [group.create_task(worker(n)) for n in range(workers)]
        else:
            tasks += [asyncio.create_task(worker(n)) for n in range(workers)]
        if ending == "leave":
            await asyncio.sleep(delay())
        elif ending == "one by one":
            for task in tasks:
                await task
        elif ending != "group":
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(delay() if ending == "deadline" else None):
                    await asyncio.gather(*tasks, return_exceptions=ending != "gather")
        log.append("end")
        return log

    return main


class Deadlock(SystemExit):
    pass


class Task(asyncio.Task):
    """The test chooses its place in a set, which asyncio leaves to chance."""

    def __init__(self, coroutine, *, loop, **options):
        self.number = loop.hash_of(len(loop.made) + 1)
        loop.made.append(self)
        super().__init__(coroutine, loop=loop, **options)

    def __hash__(self):
        return self.number


class Simulated(asyncio.BaseEventLoop, selectors.BaseSelector):
    """asyncio's own passes, on a clock that `pass_time` moves before each."""

    register = unregister = get_map = _process_events = _write_to_self = lambda *_: None

    def __init__(self):
        super().__init__()
        self._selector, self.now, self.stuck = self, 0.0, False

    def time(self):
        return self.now

    def select(self, timeout):
        if timeout is None or self.stuck:
            self.stuck = True
            raise Deadlock
        self.pass_time(timeout)
        return []


class Jittery(Simulated):
    """Each pass takes a while."""

    def __init__(self, dice):
        super().__init__()
        self.dice = dice

    def pass_time(self, timeout):
        self.now += timeout + self.dice.choice([0.001, 0.1, 1]) * self.dice.random()


class Scripted(Simulated):
    """Before each pass, `pick(n)` chooses which timers are due, and in what order."""

    def __init__(self, pick):
        super().__init__()
        self.pick = pick

    def pass_time(self, timeout):
        timers = sorted(t for t in self._scheduled if not t.cancelled())
        instant = [timer for timer in timers if timer.when() < self.now + 0.5]
        ways = [
            way
            for size in range(timeout > 0, len(timers) + 1)
            for way in itertools.permutations(timers, size)
            if [timer for timer in way if timer in instant] == instant
        ]
        for place, timer in enumerate(ways[self.pick(len(ways))]):
            timer._when = place - 100
        heapq.heapify(self._scheduled)

    def call_at(self, when, *arguments, **options):
        self.now += 1e-6  # so that no two timers tie
        return super().call_at(when, *arguments, **options)


def ending_on(loop, coroutine, hash_of=int):
    """What `asyncio.run` does there: "deadlock", "failure", or the result."""
    complaints, loop.made, loop.hash_of = [], [], hash_of
    loop.set_exception_handler(lambda _, context: complaints.append(context))
    loop.set_task_factory(lambda loop, coro, **more: Task(coro, loop=loop, **more))
    try:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            result = runner.run(coroutine)
    except Deadlock:
        for task in loop.made:
            for _ in range(3):
                with contextlib.suppress(Exception):
                    task.get_coro().close()
        return "deadlock"
    except (Exception, asyncio.CancelledError):
        return "failure"
    unheard = any(task._log_traceback for task in loop.made)
    return "failure" if unheard or complaints else tuple(result)


def every_ending(main, most):
    """By brute force, for two workers. None if one order of them takes `most` runs."""
    ways = [endings_with(main, most, hash_of) for hash_of in (int, lambda n: 64 - n)]
    return None if None in ways else set.union(*ways)


def endings_with(main, most, hash_of):
    endings, path = set(), []
    for _ in range(most):
        place = itertools.count()

        def pick(ways, place=place):
            if (at := next(place)) == len(path):
                path.append([0, ways])
            return path[at][0]

        endings.add(ending_on(Scripted(pick), main(), hash_of))
        while path and path[-1][0] + 1 == path[-1][1]:
            path.pop()
        if not path:
            return endings
        path[-1][0] += 1
    return None
