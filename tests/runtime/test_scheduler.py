import ast
import inspect
import subprocess
import sys
import traceback
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from small_tasks import asker, failer, idler, logger, run, scheduler_with

from coro import (
    Deadlock,
    Scheduler,
    SysCall,
    TaskKilled,
    fork,
    getpid,
    kill,
    sleep,
    wait,
)


def test_tasks_take_turns_and_the_longer_ends_alone():
    log = []
    run(logger(log, "a", 4), logger(log, "b", 2))
    assert "".join(log) == "ababaa"


def test_spawn_runs_nothing_and_counts_ids_in_each_scheduler():
    log = []
    for _ in range(2):
        scheduler = Scheduler()
        first = scheduler.spawn(logger(log, "a", 1))
        second = scheduler.spawn(idler(1), name="打印机", priority=3)
        assert (repr(first), first.priority) == ("<Task 1 logger: ready>", 0)
        assert (second.id, second.name, second.priority) == (2, "打印机", 3)
    assert log == []


def test_a_task_that_returns_before_its_first_yield_ends_normally():
    [task] = run(idler(0, "early"))
    assert (task.state, task.result, task.error) == ("done", "early", None)


def test_step_is_false_only_when_no_task_is_left():
    scheduler = scheduler_with(idler(1))
    assert [scheduler.step() for _ in range(4)] == [True, True, False, False]


def test_a_later_run_goes_on_where_max_steps_stopped():
    log = []
    scheduler = scheduler_with(logger(log, "a", 3), logger(log, "b", 3))
    scheduler.run(max_steps=0)
    scheduler.run(max_steps=3)
    assert "".join(log) == "aba"
    scheduler.run()
    assert "".join(log) == "ababab"


def test_an_answer_is_sent_once():
    def task():
        return [(yield getpid()), (yield), (yield "plain")]

    assert run(task())[0].result == [1, None, None]


def test_plain_values_but_none_go_to_on_yield():
    seen = []
    values = (value for value in (0, None, "", [1]))
    run(values, on_yield=lambda task, value: seen.append((task.id, value)))
    assert seen == [(1, 0), (1, ""), (1, [1])]


def test_an_error_in_on_yield_is_not_lost():
    with pytest.raises(ZeroDivisionError):
        run((n for n in [0]), on_yield=lambda task, value: 1 / value)


def test_a_forked_child_runs_before_its_parent_and_may_outlive_it():
    log = []

    def parent():
        child = yield fork(logger(log, "child", 3), name="kid", priority=2)
        log.append("parent")
        return child

    child = run(parent())[0].result
    assert log == ["child", "parent", "child", "child"]
    assert (child.id, child.name, child.priority, child.state) == (2, "kid", 2, "done")


def test_calls_work_after_yield_yield_from_and_await():
    def plain():
        return (yield getpid()), (yield from getpid())

    async def native():
        return await getpid(), await wait(await fork(idler(1, "result")))

    first, second = run(plain(), native())
    assert (first.result, second.result) == ((1, 1), (2, "result"))


def test_wait_takes_an_ended_task_but_only_a_live_id():
    def parent():
        child = yield fork(idler(0, 7))
        return (yield wait(child)), (yield from asker(wait(child.id)))

    result, error = run(parent())[0].result
    assert result == 7
    assert isinstance(error, LookupError)


def test_every_waiter_gets_the_error_and_run_does_not():
    error = ValueError("jam")
    failed, *waiters = run(failer(error, 1), asker(wait(1)), asker(wait(1)))
    assert (failed.state, failed.error) == ("failed", error)
    assert [waiter.result for waiter in waiters] == [error, error]


def test_an_unheard_error_is_raised_once_after_the_others_have_run():
    log = []
    scheduler = scheduler_with(failer(ValueError("jam")), logger(log, "b", 3))
    with pytest.raises(ValueError, match="jam") as caught:
        scheduler.run()
    assert log == ["b"] * 3
    assert caught.value.__notes__ == ["This error ended `failer` (task 1)."]
    assert traceback.extract_tb(caught.tb)[-1].name == "failer"
    scheduler.run()


def test_step_raises_only_once_no_task_can_run_but_run_raises_at_max_steps():
    stepped = scheduler_with(failer(ValueError()), idler(1))
    assert [stepped.step() for _ in range(3)] == [True] * 3
    with pytest.raises(ValueError):
        stepped.step()
    with pytest.raises(ValueError):
        scheduler_with(failer(ValueError()), idler(9)).run(max_steps=2)


def test_several_errors_make_a_group():
    errors = ValueError(), KeyError()
    with pytest.raises(ExceptionGroup) as caught:
        run(*map(failer, errors))
    assert caught.value.exceptions == errors


def test_one_error_that_ends_two_waiters_is_raised_alone():
    with pytest.raises(ValueError):
        run(failer(ValueError(), 1), wait(1), wait(1))


def test_an_error_is_not_lost_with_a_waiter_killed_before_it_hears():
    scheduler = scheduler_with(wait(2), failer(ValueError("jam")))
    scheduler.run(max_steps=2)
    scheduler.kill(1)
    with pytest.raises(ValueError, match="jam"):
        scheduler.run()


def test_an_error_that_another_waiter_hears_is_not_raised_again():
    error = ValueError()
    scheduler = scheduler_with(wait(3), asker(wait(3)), failer(error))
    listener = scheduler.tasks[2]
    scheduler.run(max_steps=3)
    scheduler.kill(1)
    scheduler.run()
    assert listener.result is error


def test_waiting_for_a_killed_task_raises_task_killed():
    waiter, _, _ = run(asker(wait(2)), idler(5), kill(2))
    assert isinstance(waiter.result, TaskKilled)


def test_a_task_that_waits_for_itself_is_a_deadlock():
    with pytest.raises(Deadlock, match=r"`wait` \(task 1\) waits for `wait` \(task 1"):
        run(wait(1))


def test_an_error_comes_before_the_deadlock_that_it_may_have_caused():
    scheduler = scheduler_with(wait(1), failer(ValueError()))
    with pytest.raises(ValueError):
        scheduler.run()
    with pytest.raises(Deadlock):
        scheduler.run()


@pytest.mark.parametrize("kind", [KeyboardInterrupt, SystemExit])
def test_an_interruption_leaves_at_once_and_loses_no_error(kind):
    log = []
    scheduler = scheduler_with(
        failer(ValueError("jam")), failer(kind()), logger(log, "c", 1)
    )
    with pytest.raises(kind, match="failed with ValueError"):
        scheduler.run()
    assert log == []
    with pytest.raises(ValueError):
        scheduler.run()
    assert log == ["c"]


def test_a_learner_can_write_a_call_that_blocks():
    waiting = []

    class WaitForBell(SysCall):
        def handle(self, task, scheduler):
            waiting.append(task)
            scheduler.block(task, "the bell", undo=lambda: waiting.remove(task))

    class Ring(SysCall):
        def handle(self, task, scheduler):
            for waiter in waiting:
                scheduler.wake(waiter, "ding")
            return len(waiting)

    first, second, _, ringer = run(WaitForBell(), WaitForBell(), kill(1), Ring())
    assert (first.state, second.result, ringer.result) == ("killed", "ding", 1)
    with pytest.raises(Deadlock, match="waits for the bell"):
        run(WaitForBell())


def test_a_call_may_be_a_frozen_dataclass():
    @dataclass(frozen=True)
    class Double(SysCall):
        number: int

        def handle(self, task, scheduler):
            return self.number * 2

    assert run(Double(4))[0].result == 8


def test_a_call_that_blocks_and_then_fails_is_undone():
    log = []

    class Broken(SysCall):
        def handle(self, task, scheduler):
            scheduler.block(task, "nothing", undo=lambda: log.append("undone"))
            raise KeyError

    assert isinstance(run(asker(Broken()))[0].result, KeyError)
    assert log == ["undone"]


def test_only_a_blocked_task_can_be_woken_and_only_the_caller_blocked():
    scheduler = Scheduler()
    task = scheduler.spawn(sleep(0))
    with pytest.raises(RuntimeError, match="which is ready"):
        scheduler.wake(task)
    with pytest.raises(RuntimeError, match="Only the calling task"):
        scheduler.block(task, "nothing")


def test_importing_coro_loads_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules); import coro;"
        "loaded = {name.split('.')[0] for name in set(sys.modules) - before};"
        "print(*loaded - sys.stdlib_module_names, 'coro.observe' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["coro", "False"]


def test_a_false_answer_arrives_as_itself():
    assert run(kill(99))[0].result is False


def test_what_handle_returns_does_not_replace_the_value_of_a_wake():
    class Bounce(SysCall):
        def handle(self, task, scheduler):
            scheduler.block(task, "itself")
            scheduler.wake(task, "woken")
            return "returned"

    assert run(Bounce())[0].result == "woken"


def test_a_reported_error_is_not_reported_again_when_a_late_waiter_is_killed():
    scheduler = scheduler_with(failer(ValueError()))
    failed = scheduler.tasks[1]
    with pytest.raises(ValueError):
        scheduler.run()
    waiter = scheduler.spawn(wait(failed))
    scheduler.step()
    scheduler.kill(waiter)
    scheduler.run()
    assert waiter.state == "killed"


def test_step_is_short_enough_for_a_learner_to_know_it_as_their_own():
    assert len(inspect.getsourcelines(Scheduler.step)[0]) <= 25


def test_a_task_steps_as_in_lesson_05():
    def echo():
        return (yield "ready")

    task = Scheduler().spawn(echo())
    assert task.step() == "ready"
    task.send_value = "hello"
    assert (task.step(), task.ended, task.result) == (None, True, "hello")


def test_the_runtimes_imports_go_one_way_even_for_types():
    imports = {
        path.stem: {
            (node.module.partition(".")[2] or alias.name)
            for node in ast.walk(ast.parse(path.read_text("utf-8")))
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "coro"
            for alias in node.names
        }
        for path in Path(inspect.getfile(Scheduler)).parent.glob("*.py")
    }
    order = list(TopologicalSorter(imports).static_order())  # raises on a cycle
    assert order.index("requests") < order.index("mistakes") < order.index("scheduler")
