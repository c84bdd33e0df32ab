"""What lesson 14 says of its lock, its channel and its philosophers."""

import pytest
from answers import lesson14 as other_answers
from lesson_code import run_lesson

import coro
from coro.course import check
from coro.observe import explore, replay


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


def test_bo_blocks_in_step_2_and_is_woken_in_step_4(lesson):
    trace = lesson.locked_trace
    assert trace.order[:5] == [1, 2, 1, 1, 2]
    assert states(trace.steps[1]) == {2: "blocked"}
    assert states(trace.steps[3]) == {1: "done", 2: "ready"}


@pytest.mark.parametrize("seed", range(10))
def test_the_lessons_lock_agrees_with_coros(lesson, seed):
    def entries(lock):
        def guest(name):
            for _ in range(3):
                yield from lock.acquire()
                log.append(f"{name} in")
                yield
                log.append(f"{name} out")
                lock.release()

        log, scheduler = [], coro.Scheduler(coro.Shuffle(seed))
        for name in "abcd":
            scheduler.spawn(guest(name))
        scheduler.run()
        return log

    log = entries(lesson.Lock())
    assert log == entries(coro.Lock())
    assert [line[0] for line in log[::2]] == [line[0] for line in log[1::2]]


def test_the_downloader_first_blocks_on_photo_5_in_step_14(lesson):
    number, step = next(
        (number, step)
        for number, step in enumerate(lesson.photo_trace.steps, start=1)
        if any("room" in change.waits_for for change in step.changes)
    )
    assert (number, step.value) == (14, "photos.put(5)")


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


def test_a_system_call_answers_after_yield_and_after_yield_from(lesson):
    lines = lesson.printed("def both_ways").splitlines()
    assert [line.split()[-1] for line in lines] == ["1", "1"]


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


def test_a_semaphore_in_the_form_of_the_lessons_lock_passes(lesson):
    class Semaphore:
        def __init__(self, places):
            self.free, self.waiters = places, lesson.deque()

        def acquire(self):
            yield Enter(self)

        def release(self):
            if self.waiters:
                lesson.wake_first(self.waiters)
            else:
                self.free += 1

    class Enter(coro.SysCall):
        def __init__(self, semaphore):
            self.semaphore = semaphore

        def handle(self, task, scheduler):
            if self.semaphore.free:
                self.semaphore.free -= 1
            else:
                self.semaphore.waiters.append((task, scheduler))
                scheduler.block(task, "a place")

    assert check("semaphore", Semaphore).passed
