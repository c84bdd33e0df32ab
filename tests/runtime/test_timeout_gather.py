import pytest
from small_tasks import (
    asker,
    assert_nothing_left,
    failer,
    idler,
    run,
    scheduler_with,
    tidy,
)

from coro import (
    Cancelled,
    Channel,
    TaskKilled,
    gather,
    getpid,
    kill,
    sleep,
    timeout,
    wait,
)


def after(seconds, request):
    yield sleep(seconds)
    return (yield from request)


def ending(*coroutines, tick=0):
    """The first task, and the time at which all had ended."""
    scheduler = scheduler_with(*coroutines, tick=tick)
    first = scheduler.tasks[1]
    scheduler.run()
    assert_nothing_left(scheduler)
    return first, scheduler.now


def slow_clean_up(log):
    try:
        yield sleep(100)
    finally:
        yield sleep(10)
        log.append("clean")


def test_a_timeout_that_does_not_fire_gives_the_result_and_leaves_no_timer():
    task, now = ending(timeout(60, after(1, idler(0, "page"))))
    assert (task.result, now) == ("page", 1)


def test_a_timeout_costs_no_step_of_its_own():
    task, now = ending(timeout(2, sleep(1)), tick=1)
    assert (task.state, now) == ("done", 3)


def test_a_timeout_lets_the_coroutine_clean_up_first():
    log = []
    task, now = ending(asker(timeout(5, slow_clean_up(log))))
    assert (type(task.result), log, now) == (TimeoutError, ["clean"], 15)


@pytest.mark.parametrize("yields", [lambda: None, lambda: "plain", getpid])
def test_a_busy_coroutine_times_out_too(yields):
    def busy():
        for _ in range(100):
            yield yields()

    task, now = ending(asker(timeout(5, busy())), tick=1)
    assert (type(task.result), now) == (TimeoutError, 7)


def test_both_work_after_await_on_native_coroutines():
    async def page(seconds):
        await sleep(seconds)
        return seconds

    async def main():
        with pytest.raises(TimeoutError, match="`page` did not finish within 1 s"):
            await timeout(1, page(2))
        return await timeout(9, gather(page(3), page(2), sleep(1)))

    task, now = ending(main())
    assert (task.result, now) == ([3, 2, None], 4)


@pytest.mark.parametrize(("outer", "inner"), [(2, 5), (5, 2), (2, 2)])
def test_nested_timeouts_fire_at_the_earlier_deadline(outer, inner):
    task, now = ending(asker(timeout(outer, timeout(inner, sleep(9)))))
    assert (type(task.result), now) == (TimeoutError, 2)


def test_an_outer_timeout_survives_an_inner_one_that_was_handled():
    def retry():
        for _ in range(9):
            yield from asker(timeout(2, sleep(9)))

    task, now = ending(asker(timeout(5, retry())))
    assert (type(task.result), now) == (TimeoutError, 5)


def test_a_deadline_during_the_clean_up_of_a_kill_does_not_undo_the_kill():
    log = []
    task, now = ending(asker(timeout(5, slow_clean_up(log))), after(1, kill(1)))
    assert (task.state, log, now) == ("killed", ["clean"], 11)


def test_a_kill_during_the_clean_up_of_a_timeout_is_still_a_kill():
    task, now = ending(asker(timeout(1, slow_clean_up([]))), after(2, kill(1)))
    assert (task.state, now) == ("killed", 2)


def test_a_timeout_inside_clean_up_works():
    def task():
        try:
            yield sleep(9)
        except Cancelled:
            return (yield from asker(timeout(2, sleep(9))))

    victim, now = ending(task(), kill(1))
    assert (type(victim.result), now) == (TimeoutError, 2)


def test_a_call_that_was_answered_in_time_is_not_reported_as_timed_out():
    channel = Channel()
    task, _ = ending(timeout(0, channel.put("x")))
    assert (task.state, channel.size) == ("done", 1)


def test_a_call_that_comes_after_the_deadline_is_not_carried_out():
    channel = Channel()

    def late():
        yield getpid()
        yield from channel.put("x")

    task, _ = ending(asker(timeout(0, late())))
    assert (type(task.result), channel.size) == (TimeoutError, 0)


def test_a_timeout_on_wait_leaves_the_task_running():
    waiter, target = run(asker(timeout(1, wait(2))), after(5, idler(0, "late")))
    assert (type(waiter.result), target.result) == (TimeoutError, "late")


def test_gather_gives_results_in_order_and_overlaps_the_waits():
    task, now = ending(gather(after(3, idler(0, "a")), after(1, idler(0, "b"))))
    assert (task.result, now) == (["a", "b"], 3)
    assert run(gather())[0].result == []


def test_the_first_error_kills_the_rest_and_then_is_raised():
    log, error = [], ValueError()
    task, now = ending(asker(gather(slow_clean_up(log), after(1, failer(error)))))
    assert (task.result, log, now) == (error, ["clean"], 11)


def test_a_second_error_in_a_gather_is_not_lost():
    def bad_clean_up():
        try:
            yield sleep(9)
        finally:
            raise KeyError

    with pytest.raises(KeyError):
        run(asker(gather(bad_clean_up(), failer(ValueError()))))


def test_a_child_may_wait_for_the_sibling_that_fails():
    task, _ = ending(asker(gather(failer(ValueError(), 2), wait(2))))
    assert isinstance(task.result, ValueError)


def test_a_child_that_is_killed_ends_the_gather():
    task, now = ending(asker(gather(sleep(5), sleep(9))), after(1, kill(3)))
    assert (type(task.result), now) == (TaskKilled, 1)


def test_killing_the_caller_kills_them_all_and_waits_for_them():
    log = []
    group = gather(slow_clean_up(log), slow_clean_up(log))
    task, now = ending(tidy(log, "caller", group), after(1, kill(1)))
    assert log == ["clean", "clean", "caller cancelled", "caller clean"]
    assert (task.state, now) == ("killed", 11)


def test_killing_the_caller_twice_cuts_their_clean_up_short():
    log = []
    _, now = ending(gather(slow_clean_up(log)), after(1, kill(1)), after(2, kill(1)))
    assert (log, now) == ([], 2)


def test_an_error_is_not_lost_when_the_caller_is_killed_before_it_hears():
    log = []
    group = gather(slow_clean_up(log), after(1, failer(ValueError())))
    with pytest.raises(ValueError):
        run(group, after(2, kill(1)))
    assert log == ["clean"]


def test_gathering_one_generator_twice_leaves_no_child_running():
    twice = after(9, idler(0))
    task, now = ending(asker(gather(twice, twice)))
    assert (type(task.result), now) == (ValueError, 0)


def test_closing_a_task_closes_the_coroutine_under_its_timeout():
    inner = idler(5)
    outer = asker(timeout(1, inner))
    next(outer)
    outer.close()
    assert inner.gi_frame is None


def test_a_bare_yield_under_a_timeout_does_not_reach_on_yield():
    seen = []
    run(timeout(9, (v for v in (None, 1))), on_yield=lambda _, v: seen.append(v))
    assert seen == [1]


def test_gathered_tasks_run_at_their_callers_priority():
    scheduler = scheduler_with()
    scheduler.spawn(gather(sleep(1)), priority=5)
    scheduler.step()
    assert scheduler.tasks[2].priority == 5
    scheduler.run()


def test_a_timeout_ends_gathers_that_nest_deeper_than_pythons_stack():
    def crawl(depth):
        yield from gather(crawl(depth - 1)) if depth else sleep(9)

    task, now = ending(asker(timeout(1, crawl(2_000))))
    assert (type(task.result), now) == (TimeoutError, 1)


def test_a_gather_that_is_cancelled_twice_still_ends_after_its_children():
    def child():
        try:
            yield from slow_clean_up([])
        finally:
            yield from idler(5)
            log.append("child")

    def parent():
        yield from asker(timeout(2, timeout(1, gather(child()))))
        log.append("parent")

    log = []
    ending(parent())
    assert log == ["child", "parent"]
