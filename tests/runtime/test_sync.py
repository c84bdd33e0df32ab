import pytest
from small_tasks import asker, idler, run, scheduler_with

from coro import Channel, ChannelClosed, Deadlock, Lock


def holder(lock, log, name):
    yield from lock.acquire()
    try:
        log.append(name)
        yield
        log.append(name.upper())
    finally:
        lock.release()


def test_a_lock_is_first_come_first_served():
    lock, log = Lock(), []
    run(*(holder(lock, log, name) for name in "abc"))
    assert ("".join(log), lock.owner) == ("aAbBcC", None)


def test_async_with_releases_on_an_error():
    lock = Lock()

    async def task():
        async with lock:
            assert repr(lock) == "<Lock: held by task>"
            raise KeyError

    with pytest.raises(KeyError):
        run(task())
    assert lock.owner is None


def test_releasing_a_free_lock_is_an_error():
    with pytest.raises(RuntimeError, match="lock `door`, which nobody holds"):
        Lock("door").release()


def test_a_next_owner_killed_before_it_runs_passes_the_lock_on():
    lock, log = Lock(), []
    scheduler = scheduler_with(*(holder(lock, log, name) for name in "abc"))
    scheduler.run(max_steps=5)
    assert lock.owner.id == 2
    scheduler.kill(2)
    scheduler.run()
    assert ("".join(log), lock.owner) == ("aAcC", None)


def test_a_deadlock_names_the_lock_and_its_holder():
    lock = Lock("door")
    with pytest.raises(Deadlock, match=r"`door`, held by .*task 1\), which has ended"):
        run(lock.acquire(), lock.acquire())


def test_acquire_put_and_get_always_end_the_step():
    def task():
        channel = Channel()
        yield from Lock().acquire()
        yield from channel.put(1)
        yield from channel.get()

    scheduler = scheduler_with(task(), tick=1)
    scheduler.run()
    assert scheduler.now == 4


def test_a_full_channel_holds_its_producer_back():
    channel, log = Channel(2), []

    def producer():
        for n in range(4):
            yield from channel.put(n)
            log.append(f"put {n}")
        channel.close()

    def consumer():
        yield from idler(5)
        with pytest.raises(ChannelClosed):
            while True:
                log.append(f"got {(yield from channel.get())}")

    run(producer(), consumer())
    assert log == "put 0,put 1,put 2,got 0,put 3,got 1,got 2,got 3".split(",")


@pytest.mark.parametrize("item", [None, 0, False, ValueError("just an item")])
def test_any_item_passes_through(item):
    channel = Channel()
    getter, _ = run(channel.get(), channel.put(item))
    assert getter.result is item


def test_closing_wakes_getters_and_putters_and_keeps_the_items():
    empty, full = Channel(), Channel(name="jobs")
    scheduler = scheduler_with(asker(empty.get()), full.put(1), asker(full.put(2)))
    getter, _, putter = scheduler.tasks.values()
    scheduler.run(max_steps=4)
    empty.close()
    full.close()
    scheduler.run()
    late = run(asker(full.put(3)), asker(full.get()), asker(full.get()))
    results = [str(task.result) for task in (getter, putter, *late)]
    closed = "channel `jobs` is closed"
    assert results == ["the channel is closed", closed, closed, "1", closed]


@pytest.mark.parametrize("victims", [(3, 4), (4, 3)])
def test_items_of_killed_getters_go_back_in_order(victims):
    channel = Channel(2)
    scheduler = scheduler_with(*map(channel.put, "ab"), channel.get(), channel.get())
    scheduler.run(max_steps=4)
    for victim in victims:
        scheduler.kill(victim)
    scheduler.run()
    assert [task.result for task in run(channel.get(), channel.get())] == ["a", "b"]


def test_the_item_of_a_killed_getter_goes_to_the_next():
    channel = Channel()
    scheduler = scheduler_with(channel.get(), channel.get(), channel.put("a"))
    second = scheduler.tasks[2]
    scheduler.run(max_steps=3)
    scheduler.kill(1)
    scheduler.run()
    assert second.result == "a"


def test_getters_and_putters_are_served_in_the_order_of_asking():
    channel = Channel()
    tasks = run(*(channel.get() for _ in "abc"), *map(channel.put, "abc"))
    assert [task.result for task in tasks[:3]] == ["a", "b", "c"]
    tasks = run(*map(channel.put, "abc"), *(channel.get() for _ in "abc"))
    assert [task.result for task in tasks[3:]] == ["a", "b", "c"]


def test_an_overfull_channel_lets_no_putter_in_until_there_is_room():
    channel = Channel()
    scheduler = scheduler_with(*map(channel.put, "abc"), channel.get())
    scheduler.run(max_steps=4)
    scheduler.kill(4)
    assert channel.size == 2
    run(channel.get())
    assert (channel.size, scheduler.tasks[3].state) == (1, "blocked")


def test_a_kill_does_not_release_a_lock_that_has_passed_to_another():
    lock = Lock()
    scheduler = scheduler_with(lock.acquire(), lock.acquire())
    scheduler.run(max_steps=2)
    lock.release()
    scheduler.kill(1)
    assert lock.owner.id == 2
