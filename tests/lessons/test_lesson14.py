"""What lesson 14 says of its lock, its channel and its philosophers."""

import pytest
from answers import lesson14 as other_answers
from lesson_code import run_lesson

import coro
from coro.course import check
from coro.observe import explore, record, replay


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("14")


def states(step):
    return {change.task: change.state for change in step.changes}


def test_two_schedules_are_right_without_the_lock_and_all_are_with_it(lesson):
    assert explore(lesson.two_deposits).outcomes == {105: 2, 110: 2, 115: 2}
    found = explore(lesson.two_locked_deposits)
    assert found.complete
    assert found.outcomes == {115: found.schedules}


def test_bo_polls_while_ada_sleeps(lesson):
    assert lesson.polite_trace.order[:7] == [1, 2, 2, 2, 2, 2, 1]


def test_a_third_deposit_is_safe_only_if_the_lock_is_handed_on(lesson):
    def balances(kind):
        found = explore(lambda scheduler: lesson.three_deposits(scheduler, kind()))
        assert found.complete
        return set(found.outcomes)

    assert balances(lesson.SimpleLock) > balances(lesson.Lock) == {116}


def test_bo_blocks_in_step_2_and_is_woken_in_step_3(lesson):
    trace = lesson.locked_trace
    assert trace.order == [1, 2, 1, 2, 2]
    assert states(trace.steps[1]) == {2: "blocked"}
    assert states(trace.steps[2]) == {1: "done", 2: "ready"}


def test_a_deadlock_of_the_philosophers_is_always_the_whole_circle(lesson):
    found = explore(lesson.dinner)
    assert found.complete and found.deadlocks and found.outcomes
    for schedule in found.deadlocks:
        assert replay(lesson.dinner, schedule).problem.count("held by") == 3


def test_lock_ordering_feeds_five_philosophers_too(lesson, capsys):
    for seed in range(100):
        scheduler = coro.Scheduler(coro.Shuffle(seed))
        sticks = [coro.Lock() for _ in range(5)]
        for seat in range(5):
            low, high = sorted([seat, (seat + 1) % 5])
            scheduler.spawn(lesson.philosopher(sticks[low], sticks[high]))
        scheduler.run()
    assert capsys.readouterr().out == "eats\n" * 500


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("with_lock", other_answers.acquire_inside_try),
        ("semaphore", other_answers.TakesItAfterWaking),
        ("stuck_transfer", other_answers.source_only),
    ],
)
def test_a_failure_shows_the_schedule_that_breaks_the_answer(name, answer):
    result = check(name, answer)
    assert result.finding.startswith("When the steps go")
    assert result.picture.data.startswith(b"\x89PNG")


def test_on_the_lessons_channel_photo_5_waits_at_time_5_and_no_time_is_lost(lesson):
    step = next(
        step
        for step in lesson.own_trace.steps
        if any("room" in change.waits_for for change in step.changes)
    )
    assert step.start == 5
    assert ("photo", "5") in step.stack.frames[0].locals
    assert lesson.printed("own_channel = ") == "The last save ended at time 19\n"


def crowded(kind):
    """Two producers and two consumers, on a channel with room for one."""

    def setup(scheduler):
        def producer(item):
            yield from channel.put(item)
            assert len(channel.items) <= 1

        def consumer():
            got.append((yield from channel.get()))

        channel, got = kind(1), []
        for item in "ab":
            scheduler.spawn(producer(item))
            scheduler.spawn(consumer())
        return lambda: "".join(sorted(got))

    return explore(setup)


def test_the_lessons_channel_passes_each_item_once_under_every_schedule(lesson):
    found = crowded(lesson.Channel)
    assert found.complete
    assert found.outcomes == {"ab": found.schedules}


def test_with_if_in_place_of_while_some_schedule_breaks_the_channel(lesson):
    (cell,) = (cell for cell in lesson.ran if "class Channel" in cell.source)
    namespace = dict(lesson.namespace)
    exec(cell.source.replace("while ", "if "), namespace)
    found = crowded(namespace["Channel"])
    assert 0 < found.outcomes["ab"] < found.schedules


def most_inside(kind):
    """How many of three guests hold the lock at once, under each schedule."""

    def setup(scheduler):
        def guest():
            yield from lock.acquire()
            inside.append(inside[-1] + 1)
            yield
            inside.append(inside[-1] - 1)
            lock.release()

        lock, inside = kind(), [0]
        for _ in range(3):
            scheduler.spawn(guest())
        return lambda: max(inside)

    found = explore(setup)
    assert found.complete and not found.deadlocks
    return set(found.outcomes)


def test_the_lock_lets_two_in_only_if_release_always_frees_it(lesson):
    assert most_inside(lesson.Lock) == {1}
    assert most_inside(lesson.SimpleLock) == {1, 2}


def test_a_semaphore_in_the_form_of_the_lessons_lock_passes(lesson):
    class Semaphore:
        def __init__(self, places):
            self.free, self.waiters = places, lesson.deque()

        def acquire(self):
            if self.free:
                self.free -= 1
            else:
                yield lesson.WaitIn(self.waiters, "a place")

        def release(self):
            if self.waiters:
                lesson.wake_first(self.waiters)
            else:
                self.free += 1

    result = check("semaphore", Semaphore)
    assert result.passed, result.message


def test_two_locks_deadlock_only_if_they_are_taken_in_opposite_orders(lesson):
    def same_order(scheduler):
        locks = coro.Lock(), coro.Lock()
        scheduler.spawn(lesson.use_both(*locks))
        scheduler.spawn(lesson.use_both(*locks))

    assert lesson.printed("def use_both").count("held by") == 2
    found = explore(same_order)
    assert found.complete and not found.deadlocks


def test_only_coros_lock_takes_a_killed_waiter_out_of_the_line(lesson):
    def kill_bo(lock):
        scheduler = coro.Scheduler(clock=coro.TickClock(tick=0))
        lesson.three_deposits(scheduler, lock)
        for _ in range(3):
            scheduler.step()
        scheduler.kill(2)
        return record(scheduler)

    assert kill_bo(coro.Lock()).outcome == "finished"
    assert "Cannot wake `Bo`" in kill_bo(lesson.Lock()).problem


def test_only_coros_acquire_ends_the_turn_when_the_lock_is_free(lesson):
    def outcome(kind):
        scanner, printer, scheduler = kind(), kind(), coro.Scheduler()
        scheduler.spawn(lesson.use_both(scanner, printer))
        scheduler.spawn(lesson.use_both(printer, scanner))
        return record(scheduler).outcome

    assert (outcome(lesson.Lock), outcome(coro.Lock)) == ("finished", "deadlock")
