from contextlib import suppress

import coro
from answers import right, slip, wrong


@right("settle")
def by_state(task):
    with suppress(Exception):
        yield from coro.wait(task)
    return str(task.state), task.error or task.result


@wrong("settle", "the first clause that fits")
def takes_a_kill_for_a_failure(task):
    try:
        return "done", (yield coro.wait(task))
    except Exception as error:
        return "failed", error


@wrong("settle", None)
def expects_cancelled(task):
    try:
        return "done", (yield coro.wait(task))
    except coro.Cancelled:
        return "killed", None
    except Exception as error:
        if isinstance(error, coro.TaskKilled):
            raise
        return "failed", error


@wrong("settle", "Its waiter gets `TaskKilled`")
def expects_cancelled_and_catches_the_rest(task):
    try:
        return "done", (yield coro.wait(task))
    except coro.Cancelled:
        return "killed", None
    except Exception as error:
        return "failed", error


@wrong("settle", "also catches `Cancelled`")
def swallows_its_own_kill(task):
    try:
        return "done", (yield coro.wait(task))
    except (coro.TaskKilled, coro.Cancelled):
        return "killed", None
    except Exception as error:
        return "failed", error


def stop(*tasks):
    for task in tasks:
        yield coro.kill(task)
    for task in tasks:
        with suppress(coro.TaskKilled):
            yield coro.wait(task)


@right("with_spinner")
def forks_both(spinner, work):
    tasks = [(yield coro.fork(spinner)), (yield coro.fork(work))]
    try:
        return (yield coro.wait(tasks[1]))
    finally:
        yield from stop(*tasks)


@wrong("with_spinner", "unless they are in `finally`")
def stops_only_on_success(spinner, work):
    task = yield coro.fork(spinner)
    result = yield from work
    yield from stop(task)
    return result


@wrong("with_spinner", "only starts the clean-up")
def does_not_wait(spinner, work):
    task = yield coro.fork(spinner)
    try:
        return (yield from work)
    finally:
        yield coro.kill(task)


@wrong("with_spinner", "catches `TaskKilled`")
def lets_task_killed_out(spinner, work):
    task = yield coro.fork(spinner)
    try:
        return (yield from work)
    finally:
        yield coro.kill(task)
        yield coro.wait(task)


@wrong("with_spinner", "went on after the kill")
def leaves_the_work_behind(spinner, work):
    task = yield coro.fork(spinner)
    try:
        return (yield coro.wait((yield coro.fork(work))))
    finally:
        yield from stop(task)


@wrong("with_spinner", "a generator already")
def calls_its_arguments(spinner, work):
    task = yield coro.fork(spinner())
    try:
        return (yield from work())
    finally:
        yield from stop(task)


def catching(errors):
    def keep_trying(attempt, tries):
        for _ in range(tries):
            try:
                return (yield from coro.timeout(2, attempt()))
            except errors:
                yield coro.sleep(1)
        raise ConnectionError("gave up")

    return keep_trying


wrong("keep_trying", "catches `TimeoutError`")(
    catching((ConnectionError, coro.Cancelled))
)
wrong("keep_trying", "catches `ConnectionError`")(catching(TimeoutError))


@right("keep_trying")
def gives_up_without_a_pause(attempt, tries):
    for number in range(tries):
        if number:
            yield coro.sleep(1)
        with suppress(ConnectionError, TimeoutError):
            return (yield from coro.timeout(2, attempt()))
    raise ConnectionError("gave up")


@wrong("keep_trying", "hides the kill")
def returns_when_killed(attempt, tries):
    with suppress(coro.Cancelled):
        return (yield from catching(OSError)(attempt, tries))


@right("first_of")
def by_raising_the_result(*coroutines):
    class Won(Exception):
        pass

    def run(coroutine):
        raise Won((yield from coroutine))

    try:
        yield from coro.gather(*map(run, coroutines))
    except Won as won:
        return won.args[0]


@right("first_of")
def by_killing_the_rest(*coroutines):
    tasks, winners = [], []

    def run(coroutine):
        me = yield coro.getpid()
        try:
            winners.append((yield from coroutine))
        finally:
            for task in tasks if not ended else ():
                if task.id != me:
                    ended.append(task)
                    yield coro.kill(task)

    ended = []
    try:
        for coroutine in coroutines:
            tasks.append((yield coro.fork(run(coroutine))))
        for task in tasks:
            with suppress(coro.TaskKilled):
                yield coro.wait(task)
    except coro.Cancelled:
        ended.append(None)
        yield from stop(*tasks)
        raise
    for task in tasks:
        if task.error:
            raise task.error
    return winners[0]


@wrong("first_of", "Who stops them")
def waits_for_the_first_in_the_list(*coroutines):
    tasks = []
    for coroutine in coroutines:
        tasks.append((yield coro.fork(coroutine)))
    try:
        return (yield coro.wait(tasks[0]))
    finally:
        yield from stop(*tasks)


@wrong("first_of", "ended too soon")
def polls_and_leaves(*coroutines):
    tasks = []
    for coroutine in coroutines:
        tasks.append((yield coro.fork(coroutine)))
    while not (ended := [task for task in tasks if task.ended]):
        yield coro.sleep(1)
        yield
    for task in tasks:
        yield coro.kill(task)
    return ended[0].result


@wrong("first_of", "Does a task poll")
def polls_and_tidies_up(*coroutines):
    tasks = []
    for coroutine in coroutines:
        tasks.append((yield coro.fork(coroutine)))
    try:
        while not (ended := [task for task in tasks if task.ended]):
            yield coro.sleep(0.25)
            yield
    finally:
        for task in tasks:
            yield coro.kill(task)
        for task in tasks:
            with suppress(Exception):
                yield coro.wait(task)
    return (yield coro.wait(ended[0]))


@wrong("keep_trying", "counted as a failed")
def sleeps_through_a_kill(attempt, tries):
    for _ in range(tries):
        try:
            return (yield from coro.timeout(2, attempt()))
        except (ConnectionError, TimeoutError):
            with suppress(coro.Cancelled):
                yield coro.sleep(1)
    raise ConnectionError("gave up")


slip("settle", '"failed", error', 'error, "failed"', None)
slip("settle", '"killed", None', '"killed"', None)
slip("settle", "wait(task)", "wait()", None)
slip("with_spinner", "kill(task)", "kill(spinner)", None)
slip("with_spinner", "return (yield from work)", "yield from work", "does not keep it")
slip(
    "keep_trying",
    "(ConnectionError, TimeoutError)",
    "ConnectionError or TimeoutError",
    "write a tuple",
)
slip("keep_trying", "    raise Conn", "        raise Conn", "in its first round")
slip(
    "keep_trying",
    "(ConnectionError, TimeoutError)",
    "PASSING",
    "def ",
    "PASSING = ConnectionError, TimeoutError\ndef ",
    "    raise Conn",
    "        raise Conn",
    "in its first round",
)
slip("first_of", "gather(*[", "gather([", "Put a `*`")
slip("first_of", "raise coro.Cancelled", "pass", "Who stops them")
slip("settle", "(yield coro.wait(task))", "(yield) or task.result", "never waits")
slip("settle", 'return "failed", error', "raise", None)
slip("settle", '"failed", error', '"failed", str(error)', "the exception itself")
slip("with_spinner", "yield coro.kill(task)", "pass", None)
slip("with_spinner", "    try:", "    yield coro.kill(task)\n    try:", None)
slip(
    "with_spinner",
    "kill(task)",
    "kill(task)\n        yield coro.wait(task)",
    None,
)
slip("keep_trying", "sleep(1)", "sleep(2)", None)
slip(
    "keep_trying",
    "TimeoutError):",
    "TimeoutError, coro.Cancelled) as error:",
    "counted as a failed",
)
slip(
    "keep_trying",
    "TimeoutError):",
    "TimeoutError, coro.Cancelled) as error:",
    "sleep(1)",
    "sleep(1)\n            if isinstance(error, coro.Cancelled): raise",
    None,
)
slip("keep_trying", "2, attempt()", "attempt(), 2", None)
slip("first_of", "*coroutines", "coroutines", None)
slip("first_of", "if not results:", "if results:", None)
slip("first_of", "results[0]", "results", "`first_of` returned `['A']` at 2 s")
slip("first_of", "yield from coro.gather", "yield coro.gather", "takes several steps")


@wrong("first_of", None)
def swallows_a_kill(*coroutines):
    with suppress(coro.Cancelled):
        return (yield from by_raising_the_result(*coroutines))


slip("keep_trying", "yield from coro", "coro", None)
slip("first_of", "yield from coroutine", "yield coroutine", None)
slip("settle", "wait(task))", "wait(task)) or None", None)
slip("first_of", "results[0]", "results[0] or None", "returned `None` at 1 s")
slip("keep_trying", "attempt()", "attempt", None)
slip("with_spinner", "yield coro.fork(spinner)", "yield from spinner", None)
slip("with_spinner", "pass", "return", "is inside `finally`")


@wrong("first_of", "but never yielded")
def kills_in_a_comprehension(*coroutines):
    tasks, ended = [], coro.Channel(len(coroutines))

    def run(coroutine):
        yield from ended.put((yield from coroutine))

    for coroutine in coroutines:
        tasks.append((yield coro.fork(run(coroutine))))
    result = yield from ended.get()
    [coro.kill(task) for task in tasks]
    return result


@wrong("settle", "only if you return it")
def yields_the_ending(task):
    try:
        ending = "done", (yield coro.wait(task))
    except coro.TaskKilled:
        ending = "killed", None
    except Exception as error:
        ending = "failed", error
    yield ending


slip(
    "settle",
    'return "done", (yield coro.wait(task))',
    'yield coro.wait(task)\n        return "done", task',
    None,
)


@wrong("first_of", "between two forks")
def stops_them_only_after_the_wait(*coroutines):
    def report(task):
        with suppress(Exception):
            yield coro.wait(task)
        yield ended.put(task)

    tasks, ended = [], coro.Channel(len(coroutines))
    for coroutine in coroutines:
        tasks.append((yield coro.fork(coroutine)))
        yield coro.fork(report(tasks[-1]))
    winner = yield ended.get()
    for task in tasks:
        yield coro.kill(task)
    for _ in tasks[1:]:
        yield ended.get()
    return (yield coro.wait(winner))


slip(
    "settle",
    "try:",
    "if task.ended: return 'killed', None\n    try:",
    None,
)
slip("with_spinner", "pass", "yield coro.sleep(0.5)", None)


@wrong("with_spinner", None)
def takes_the_works_error_for_the_spinners(spinner, work):
    task = yield coro.fork(spinner)
    try:
        return (yield from work)
    except coro.TaskKilled:
        return None
    finally:
        yield from stop(task)


def waiting_for_one_loser(index):
    def first_of(*coroutines):
        def report(task):
            with suppress(Exception):
                yield coro.wait(task)
            yield ended.put(task)

        tasks, ended = [], coro.Channel(len(coroutines))
        try:
            for coroutine in coroutines:
                tasks.append((yield coro.fork(coroutine)))
                yield coro.fork(report(tasks[-1]))
            return (yield coro.wait((yield ended.get())))
        finally:
            losers = [task for task in tasks if not task.ended]
            for task in losers:
                yield coro.kill(task)
            if losers:
                with suppress(coro.TaskKilled):
                    yield coro.wait(losers[index])

    return first_of


wrong("first_of", "ended too soon")(waiting_for_one_loser(0))
wrong("first_of", "ended too soon")(waiting_for_one_loser(-1))


@wrong("first_of", "between two forks")
def forks_before_the_try(*coroutines):
    def report(task):
        with suppress(Exception):
            yield coro.wait(task)
        yield ended.put(task)

    tasks, ended = [], coro.Channel(len(coroutines))
    for coroutine in coroutines:
        tasks.append((yield coro.fork(coroutine)))
        yield coro.fork(report(tasks[-1]))
    try:
        return (yield coro.wait((yield ended.get())))
    finally:
        yield from stop(*[task for task in tasks if not task.ended])


slip(
    "keep_trying",
    "(ConnectionError, TimeoutError)",
    "Exception",
    "catches `PermissionError`",
)
slip(
    "settle",
    "except coro.TaskKilled:",
    "except KeyboardInterrupt:",
    '"failed", error',
    '("killed", None) if error is coro.TaskKilled else ("failed", error)',
    None,
)


@wrong("with_spinner", "unless they are in `finally`")
def stops_them_after_anything_but_a_kill(spinner, work):
    tasks = [(yield coro.fork(spinner)), (yield coro.fork(work))]
    with suppress(Exception):
        yield coro.wait(tasks[1])
    yield from stop(tasks[0])
    return (yield coro.wait(tasks[1]))
