from collections import deque
from itertools import zip_longest

from answers import right, slip, wrong
from coro.course.lessons.lesson06.built import Scheduler


@right("round_robin")
def by_rounds(generators):
    ended = object()
    while generators:
        generators = [g for g in generators if next(g, ended) is not ended]


@right("round_robin")
def by_zipping(generators):
    for _ in zip_longest(*generators):
        pass


@right("round_robin")
def with_a_bare_except(generators):
    while generators:
        generator = generators.pop(0)
        try:
            generator.send(None)
            generators.append(generator)
        except:  # noqa: E722
            print("one ended")


@wrong("round_robin", "ran twice")
def back_at_the_front(generators):
    ready = deque(generators)
    while ready:
        generator = ready.popleft()
        try:
            next(generator)
        except StopIteration:
            continue
        ready.appendleft(generator)


@wrong("round_robin", "while you loop over it")
def removes_while_looping(generators):
    while generators:
        for generator in generators:
            try:
                next(generator)
            except StopIteration:
                generators.remove(generator)


@wrong("round_robin", "stopped them all")
def stops_with_the_shortest(generators):
    for _ in zip(*generators, strict=False):
        pass


@wrong("round_robin", "No `try` around that line")
def does_not_catch_the_end(generators):
    while generators:
        for generator in generators:
            next(generator)


@wrong("round_robin", "leave the list")
def never_drops_one(generators):
    while generators:
        for generator in generators:
            next(generator, None)


@wrong("round_robin", "whatever the value")
def takes_none_for_the_end(generators):
    while generators:
        generators = [g for g in generators if next(g, None) is not None]


@wrong("round_robin", "must be an ordinary function")
def yields_itself(generators):
    yield from zip_longest(*generators)


@wrong("round_robin", "generators, not tasks")
def takes_them_for_tasks(generators):
    while generators:
        for generator in generators:
            generator.step()
        generators = [generator for generator in generators if not generator.done]


@right("run_until")
def while_it_is_queued(scheduler, task):
    while task in scheduler.ready:
        scheduler.step()
    return task.result


@wrong("run_until", "without the scheduler")
def steps_the_task(scheduler, task):
    while not task.done:
        task.step()
    return task.result


@wrong("run_until", "finish all the others")
def runs_everything(scheduler, task):
    scheduler.run()
    return task.result


@wrong("run_until", "even the first")
def steps_before_looking(scheduler, task):
    while scheduler.step():
        if task.done:
            break
    return task.result


@wrong("run_until", "no `return` with a value")
def returns_nothing(scheduler, task):
    while not task.done:
        scheduler.step()


@right("polite_total")
def by_position(numbers, chunk):
    for end in range(chunk, len(numbers) + 1, chunk):
        yield sum(numbers[:end])
    return sum(numbers)


@wrong("polite_total", "must start again")
def never_resets(numbers, chunk):
    total = added = 0
    for number in numbers:
        total += number
        added += 1
        if added == chunk:
            yield total
    return total


@wrong("polite_total", "`enumerate` counts from 0")
def counts_from_zero(numbers, chunk):
    total = 0
    for index, number in enumerate(numbers):
        total += number
        if index % chunk == 0:
            yield total
    return total


@wrong("polite_total", "only after a full chunk")
def yields_the_remainder(numbers, chunk):
    total = 0
    for start in range(0, len(numbers), chunk):
        total += sum(numbers[start : start + chunk])
        yield total
    return total


def limited(generators, limit, join):
    ready, waiting = deque(generators[:limit]), generators[limit:]
    while ready:
        generator = ready.popleft()
        try:
            next(generator)
            ready.append(generator)
        except StopIteration:
            if waiting:
                join(ready, waiting.pop(0))


@right("run_limited")
def with_no_scheduler(generators, limit):
    limited(generators, limit, deque.append)


@wrong("run_limited", "must join the back")
def takes_the_place_at_the_front(generators, limit):
    limited(generators, limit, deque.appendleft)


@wrong("run_limited", "as soon as it is free")
def in_batches(generators, limit):
    scheduler = Scheduler()
    for start in range(0, len(generators), limit):
        for generator in generators[start : start + limit]:
            scheduler.spawn(generator)
        scheduler.run()


@wrong("run_limited", "no place free")
def one_too_many(generators, limit):
    limited(generators, limit + 1, deque.append)


@wrong("run_limited", None)
def forgets_the_rest(generators, limit):
    limited(generators[:limit], limit, deque.append)


@wrong("round_robin", "whatever the value")
def takes_false_for_the_end(generators):
    while generators:
        generators = [g for g in generators if next(g, False) is not False]


@wrong("run_until", "even the first")
def waits_for_a_result(scheduler, task):
    while task.result is None and scheduler.step():
        pass
    return task.result


slip("round_robin", "deque(generators)", "list(generators)", "only a `deque`")
slip("round_robin", "popleft()", "pop()", "takes the last")
slip(
    "round_robin",
    "while ready:\n",
    "while True:\n        if len(ready) == 0:\n            continue\n",
    "leave the list",
)
slip("run_until", "while", "if", "inside a `while` loop")
slip("polite_total", "yield total", "yield added", "all the numbers so far")
slip("run_limited", "    scheduler.step()", "scheduler.step()", None)
slip(
    "polite_total",
    "added == chunk",
    "(numbers.index(number) + 1) % chunk == 0",
    "should yield 30, 60 and 90",
)
slip("round_robin", "next(generator)", "next(ready)", None)
slip("round_robin", "popleft()", "pop(0)", None)
slip("round_robin", "while ready", "while True", "is not there")
slip("round_robin", "while ready", "while not ready", None)
slip("round_robin", "ready.append(generator)", "pass", "whatever the value")
slip(
    "round_robin",
    "while ready:\n        generator = ready.popleft()",
    "for generator in ready:",
    None,
)
slip(
    "round_robin",
    "continue",
    "ready.rotate(-1)\n            continue",
    None,
)
slip("run_until", "task.done", "scheduler.done", None)
slip("run_until", "step()", "step(task)", None)
slip("run_until", "return", "scheduler.ready.clear()\n    return", None)
slip(
    "run_until",
    "scheduler.step()",
    "if scheduler.step():\n            break",
    None,
)
slip("run_until", "task.result", "task", None)
slip("polite_total", "return total", "return added", None)
slip("polite_total", "== chunk", "== 3", None)
slip("run_limited", "waiting.popleft()", "[waiting.popleft()]", "`spawn` takes one")
slip("run_limited", "while waiting and", "if waiting and", "must all start")
slip("run_limited", "scheduler.spawn(", "scheduler.ready.append(", "`spawn` takes one")


@wrong("round_robin", "`break` ends the round")
def starts_the_round_again(generators):
    while generators:
        for generator in list(generators):
            try:
                next(generator)
            except StopIteration:
                generators.remove(generator)
                break


@wrong("run_limited", None)
def steps_past_the_end(generators, limit):
    waiting, ready = deque(generators), deque()
    while waiting or ready:
        while waiting and len(ready) < limit:
            ready.append(waiting.popleft())
        next(ready[0])
        ready.rotate(-1)


@wrong("round_robin", None)
def removes_through_a_second_name(generators):
    alive = generators
    while alive:
        for generator in generators:
            try:
                next(generator)
            except StopIteration:
                alive.remove(generator)


@wrong("round_robin", "`break` ends the round")
def breaks_after_removing(generators):
    while generators:
        for generator in generators:
            try:
                next(generator)
            except StopIteration:
                generators.remove(generator)
                break


slip(
    "polite_total",
    "added = 0\n    for",
    "added = 1\n    for",
    "should yield 30, 60 and 90",
)


@wrong("round_robin", "whatever the value")
def ends_at_a_word(generators):
    while generators:
        generators = [each for each in generators if next(each, "done") != "done"]


@wrong("run_until", None)
def never_moves_the_queue(scheduler, task):
    while not task.done:
        for each in list(scheduler.ready):
            if not task.done:
                each.step()
            if each.done:
                scheduler.ready.remove(each)
    return task.result


slip("run_until", "while", "task = scheduler.spawn(task)\n    while", "do not spawn")
slip("run_until", "while", "scheduler = type(scheduler)()\n    while", None)
slip(
    "run_until",
    "scheduler.step()",
    "task = scheduler.ready[0]\n        scheduler.step()",
    "assigns to `task`",
)
slip("run_limited", "deque(generators)", "deque(generators, limit)", None)
slip("run_limited", "popleft()", "pop()", "takes the last")
slip(
    "polite_total",
    "added == chunk",
    "number % chunk == 0",
    "should yield 30, 60 and 90",
)
