import pytest
from small_tasks import logger, run, scheduler_with

from coro import (
    Deadlock,
    FirstCome,
    Lifo,
    Priority,
    RoundRobin,
    Shuffle,
    fork,
    getpid,
    sleep,
)


def order(policy, steps=(3, 3, 3), priorities=(0, 0, 0)):
    log = []
    scheduler = scheduler_with(policy=policy)
    for name, count, priority in zip("abc", steps, priorities, strict=True):
        scheduler.spawn(logger(log, name, count), priority=priority)
    scheduler.run()
    return "".join(log)


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        (RoundRobin(), "abcabcabc"),
        (RoundRobin(quantum=2), "aabbccabc"),
        (FirstCome(), "aaabbbccc"),
        (Lifo(), "cccbbbaaa"),
        (Priority(), "abcabcabc"),
    ],
)
def test_orders(policy, expected):
    assert order(policy) == expected


def test_a_task_that_ends_early_leaves_the_next_a_whole_quantum():
    assert order(RoundRobin(3), steps=(2, 4, 7)) == "aabbbcccbcccc"


def test_a_task_that_blocked_starts_its_next_turn_with_a_whole_quantum():
    log = []

    def napper():
        yield
        yield sleep(1)
        yield fork(logger(log, "b", 1))
        yield from logger(log, "a", 4)

    run(napper(), policy=RoundRobin(3))
    assert "".join(log) == "aabaa"


def test_first_come_keeps_running_through_calls_but_not_through_a_block():
    log = []

    def caller():
        yield getpid()
        log.append("kept")
        yield sleep(1)
        log.append("woke")

    run(caller(), logger(log, "b", 3), policy=FirstCome(), tick=1)
    assert log == ["kept", "b", "b", "b", "woke"]


def test_priority_starves_and_decay_ends_that():
    assert order(Priority(), priorities=(0, 2, 0)) == "bbbacacac"
    assert order(Priority(decay=1), priorities=(0, 2, 0)) == "bbacbacac"


def test_decay_stops_at_zero_and_spares_negative_priorities():
    scheduler = scheduler_with(policy=Priority(decay=2))
    tasks = [scheduler.spawn(logger([], "", 3), priority=p) for p in (3, -1)]
    scheduler.run()
    assert [task.priority for task in tasks] == [0, -1]


def test_shuffle_is_the_same_for_the_same_seed():
    orders = [order(Shuffle(seed)) for seed in range(10)]
    assert orders == [order(Shuffle(seed)) for seed in range(10)]
    assert len(set(orders)) > 5
    assert {"".join(sorted(each)) for each in orders} == {"aaabbbccc"}


@pytest.mark.parametrize("policy", [RoundRobin, FirstCome, Lifo, Priority])
def test_iterating_a_policy_gives_the_order_of_running(policy):
    scheduler = scheduler_with(policy=policy())
    for priority in (1, 3, 2, 3):
        scheduler.spawn(logger([], "", 1), priority=priority)
    assert list(scheduler.ready) == [scheduler.ready.pop() for _ in range(4)]


def test_push_sees_running_only_for_the_task_whose_turn_has_ended():
    pushes = []

    class Spy(list):
        def push(self, task):
            pushes.append((task.id, task.state))
            self.insert(0, task)

    def parent():
        yield fork(sleep(1))

    run(parent(), policy=Spy())
    assert pushes == [(1, "ready"), (2, "ready"), (1, "running"), (2, "ready")]


def test_a_policy_that_drops_a_task_is_named_as_the_cause():
    class Leaky(list):
        def push(self, task):
            if task.state != "running":
                self.append(task)

    with pytest.raises(Deadlock, match="did the policy drop it"):
        run(logger([], "a", 2), policy=Leaky())
