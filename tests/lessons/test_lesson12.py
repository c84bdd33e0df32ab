"""What lesson 12 says about errors and kills, tested on its own code."""

import random
from contextlib import suppress

import pytest
from lesson_code import run_lesson

import coro
from coro.course import check, lookup
from coro.observe import record
from coro.observe.schedules.sleeps_and_alarms import pending


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("12")


def simulated():
    return coro.Scheduler(clock=coro.TickClock(tick=0))


def endings(trace):
    """How and when each task ended, by id."""
    return {
        change.task: (change.state, change.time)
        for step in trace.steps
        for change in step.changes
        if change.state in ("done", "failed", "killed")
    }


def test_no_demonstration_fails_by_accident(lesson):
    traces = [v for name, v in lesson.namespace.items() if name.endswith("_trace")]
    assert len(traces) == 7
    assert {trace.outcome for trace in traces} == {"finished"}


def test_the_steps_that_the_text_points_to(lesson):
    kill, arrival, _, end = lesson.kill_trace.steps[3:]
    assert kill.call == "Kill"
    assert (2, "ready") in [(change.task, change.state) for change in kill.changes]
    assert (arrival.task, arrival.way, arrival.sent) == (2, "throw", "Cancelled()")
    assert arrival.value == "sleep(1)"
    assert (end.task, end.stop, end.value) == (2, "raise", "Cancelled()")


def test_timeout_and_both_gathers_end_after_the_clean_up(lesson):
    assert endings(lesson.timeout_trace) == {
        1: ("done", 6),
        2: ("killed", 6),
        3: ("done", 5),
    }
    expected = {1: ("done", 3), 2: ("killed", 3), 3: ("failed", 2), 4: ("killed", 3)}
    assert endings(lesson.gather_trace) == endings(lesson.coro_gather_trace) == expected


def without(lesson, line):
    """The lesson's names, with a line of its `Kill` left out."""

    def download(name, seconds):
        yield coro.sleep(seconds)

    names = lesson.namespace | {"download": download}
    for cell in lesson.ran:
        if cell.source.startswith(("class Kill", "def viewer")):
            exec(cell.source.replace(line, "pass"), names)
    return names


def test_a_kill_needs_both_the_undo_and_the_wake(lesson):
    with pytest.raises(RuntimeError, match="Cannot wake `film`"):
        without(lesson, "victim.undo()")
    assert 2 not in endings(without(lesson, "scheduler.wake(victim)")["kill_trace"])


def test_a_kill_reaches_the_waiter_as_task_killed_and_not_the_child(lesson):
    assert endings(lesson.careless_trace) == {
        1: ("done", 2),
        2: ("killed", 2),
        3: ("done", 61),
    }


def solution(name):
    names = {"coro": coro}
    exec(lookup(name).code, names)
    return names[name]


def steps_at_which_a_kill_leaves_a_task(helper):
    """Kill the caller after each number of steps, and see who outlives it."""

    def nap(seconds):
        try:
            yield coro.sleep(seconds)
        finally:
            yield coro.sleep(1)

    found = {}
    for steps in range(1, 20):
        scheduler = simulated()
        caller = scheduler.spawn(helper(nap(60), nap(3)))
        for _ in range(steps):
            scheduler.step()
        time = scheduler.now
        scheduler.kill(caller)
        while not caller.ended:
            scheduler.step()
        if scheduler.tasks:
            found[steps] = time
        with suppress(ConnectionError):  # the killed caller did not hear it
            scheduler.run()
    return found


def test_with_spinner_has_only_the_gap_that_its_explanation_names():
    gaps = steps_at_which_a_kill_leaves_a_task(solution("with_spinner"))
    assert set(gaps.values()) == {4}  # the work is over


@pytest.mark.parametrize("way", ["kill", "deadline"])
def test_with_spinner_kills_its_spinner_whenever_it_is_stopped(way):
    def nap(seconds):
        yield coro.sleep(seconds)

    for steps in range(1, 12):
        scheduler = simulated()
        call = solution("with_spinner")(nap(60), nap(3))
        caller = scheduler.spawn(coro.timeout(50, call))
        for _ in range(steps):
            scheduler.step()
        if way == "kill":
            scheduler.kill(caller)
        for timer in pending(scheduler.timers):
            if way == "deadline" and timer.deadline == 50:
                timer.ring()
        with suppress(TimeoutError):
            scheduler.run()
        assert scheduler.now <= 3, steps


def test_gather_has_no_such_gap():
    assert not steps_at_which_a_kill_leaves_a_task(coro.gather)
    assert not steps_at_which_a_kill_leaves_a_task(solution("first_of"))


def test_the_lessons_helpers_leave_a_task_only_if_killed_in_stop_all(lesson):
    def limited(slow, _):
        return lesson.timeout(100, slow)

    def failing(slow, quick):
        def fails():
            yield from quick
            raise ConnectionError

        with suppress(ConnectionError):
            yield from lesson.gather(slow, fails())

    assert not steps_at_which_a_kill_leaves_a_task(lesson.gather)
    assert not steps_at_which_a_kill_leaves_a_task(limited)
    assert set(steps_at_which_a_kill_leaves_a_task(failing).values()) == {4}


def test_a_kill_cuts_a_wait_in_a_finally_short_but_for_an_inner_finally(lesson):
    assert lesson.printed("play(late_viewer") == " 2 s  logo has arrived\n"
    assert endings(lesson.late_trace)[2] == ("killed", 2.5)

    def download(name, seconds):
        try:
            yield coro.sleep(seconds)
        finally:
            try:
                yield coro.sleep(1)
            finally:
                print("closed")

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(lesson.namespace, "download", download)
        assert lesson.play(lesson.late_viewer()).output == "closed\n"


@pytest.mark.filterwarnings("ignore:Kill.. did nothing")
def test_timeout_is_safe_only_with_a_kill_that_is_held_back(lesson):
    def work():
        yield coro.sleep(2)

    def killed_after(steps, kill):
        """How the caller ends, and who outlives it."""
        scheduler = simulated()
        caller = scheduler.spawn(lesson.timeout(30, work()))
        scheduler.run(max_steps=steps)
        kill(scheduler, caller)
        while not caller.ended:
            scheduler.step()
        left = [task.name for task in scheduler.tasks.values()]
        scheduler.run()
        return caller.state, left

    def at_once(scheduler, victim):
        lesson.Kill(victim).handle(None, scheduler)

    # Steps 1 and 3 are the forks, and step 7 is the first kill in `stop_all`.
    assert killed_after(1, at_once) == ("killed", ["work"])
    assert killed_after(3, at_once) == ("killed", ["watchdog"])
    assert killed_after(7, at_once) == ("killed", ["watchdog"])
    held = [killed_after(steps, coro.Scheduler.kill) for steps in range(1, 10)]
    assert held == [("killed", [])] * 6 + [("done", [])] * 3


def test_only_coros_gather_goes_on_waiting_after_a_clean_up_fails(lesson):
    def child(clean_up, error=None):
        try:
            yield coro.sleep(60)
        finally:
            yield coro.sleep(clean_up)
            if error:
                raise error

    def ends_at(gather):
        scheduler = simulated()
        caller = scheduler.spawn(gather(child(1, OSError), child(5), lesson.broken()))
        while not caller.ended:
            scheduler.step()
        time = scheduler.now
        with pytest.raises((OSError, ExceptionGroup)):
            scheduler.run()
        return time

    assert (ends_at(lesson.gather), ends_at(coro.gather)) == (3, 7)


def test_first_of_can_be_built_from_the_lessons_parts(lesson):
    def first_of(*coroutines):
        tasks = []
        try:
            for coroutine in coroutines:
                tasks.append((yield coro.fork(coroutine)))
            first = yield lesson.WaitForAny(tasks)
            return (yield coro.wait(first))
        finally:
            yield from lesson.stop_all(tasks)

    result = check("first_of", first_of)
    assert result.passed, result.message


@pytest.mark.parametrize("seed", range(4))
def test_kill_agrees_with_coro(lesson, seed):
    def story(kill, plans):
        scheduler, log = simulated(), []

        def task(me, plan):
            try:
                for verb, number in plan:
                    other = tasks[number % len(tasks)]
                    if verb == "kill":
                        log.append((me, (yield kill(other))))
                    elif verb == "wait":
                        yield coro.wait(other)
                    else:
                        yield coro.sleep(number)
                if me == 3:
                    raise ValueError
            except (coro.TaskKilled, ValueError) as error:
                log.append((me, type(error)))
                raise
            finally:
                if me % 2:
                    yield coro.sleep(1)

        tasks = [scheduler.spawn(task(*each)) for each in enumerate(plans)]
        trace = record(scheduler)
        told = list(log), trace.order, endings(trace), trace.problem
        for each in tasks:  # those in a deadlock would yield as they are dropped
            scheduler.kill(each)
        if scheduler.tasks:
            record(scheduler)
        return told

    dice = random.Random(seed)
    for _ in range(50):
        plans = [
            [
                (dice.choice(["kill", "wait", "sleep", "sleep"]), dice.randrange(5))
                for _ in range(dice.randrange(5))
            ]
            for _ in range(dice.randrange(1, 6))
        ]
        assert story(lesson.Kill, plans) == story(coro.kill, plans), plans


@pytest.mark.parametrize("seed", range(4))
def test_timeout_and_gather_agree_with_coro_while_nothing_fails(lesson, seed):
    def work(seconds):
        try:
            yield coro.sleep(seconds)
            return seconds
        finally:
            yield coro.sleep(seconds % 2)

    def story(timeout, gather, jobs):
        def limited(limit, seconds):
            try:
                return (yield from timeout(limit, work(seconds))), scheduler.now
            except TimeoutError:
                return "too slow", scheduler.now

        scheduler = simulated()
        task = scheduler.spawn(gather(*[limited(*job) for job in jobs]))
        scheduler.run()
        return task.result, scheduler.now

    dice = random.Random(seed)
    for _ in range(50):
        # Half seconds keep a deadline from tying with the end of a sleep.
        jobs = [
            (dice.randrange(6) + 0.5, dice.randrange(6))
            for _ in range(dice.randrange(5))
        ]
        yours = story(lesson.timeout, lesson.gather, jobs)
        assert yours == story(coro.timeout, coro.gather, jobs), jobs


def test_the_simple_timeout_leaves_its_watchdog_asleep(lesson):
    assert lesson.printed("play(simple_timeout").endswith("30 s  the program ends\n")


def test_timeout_passes_on_a_task_killed_that_the_work_raises(lesson):
    def work():
        child = yield coro.fork(lesson.broken())
        yield coro.kill(child)
        yield coro.wait(child)

    scheduler = simulated()
    scheduler.spawn(lesson.timeout(30, work()))
    with pytest.raises(coro.TaskKilled):
        scheduler.run()


def test_a_late_kill_replaces_the_error_but_an_inner_finally_runs():
    log = []

    def download():
        try:
            raise ConnectionError
        finally:
            try:
                yield coro.sleep(2)
            finally:
                log.append("closed")

    def viewer():
        victim = yield coro.fork(download())
        yield coro.sleep(1)
        yield coro.kill(victim)
        with suppress(coro.TaskKilled):
            yield coro.wait(victim)
        log.append(victim.state)

    scheduler = simulated()
    scheduler.spawn(viewer())
    scheduler.run()
    assert log == ["closed", "killed"]
