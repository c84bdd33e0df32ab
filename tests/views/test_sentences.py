import asyncio

import pytest
from programs import (
    SysCall,
    by_await,
    by_trampoline,
    by_yield_from,
    conveyor,
    countdown,
    divider,
    impatient,
    killer,
    own_scheduler,
    parent,
    ping_pong,
    pipeline,
    sleeper,
    speaker,
    stuck_dinner,
    trace_of,
)

from coro import Lifo, Priority, Scheduler, gather, getpid, kill, sleep, wait
from coro.observe import Job, Recorder, as_trace, record, simulate, wording
from coro.observe.facts import Failure, Halt, Who
from coro.views.prose import parts, plain
from coro.views.sentences import sentences


def told(source):
    return [plain(sentence) for sentence in sentences(as_trace(source))]


def test_a_lone_generator_is_told_with_no_word_of_tasks_or_queues():
    assert told(countdown(2)) == [
        "`countdown` has been created, but none of its code has run yet.",
        "`countdown` started. Then it yielded `2` and paused.",
        "`countdown` resumed. Then it yielded `1` and paused.",
        "`countdown` resumed. Then it returned `'lift-off'` and finished.",
    ]


def test_a_generator_that_is_sent_to_thrown_into_and_closed():
    def echo():
        while True:
            try:
                yield (yield)
            except ValueError:
                print("caught")

    recorder = Recorder()
    watched = recorder.watch(echo())
    next(watched)
    watched.send("hi")
    watched.throw(ValueError("no"))
    watched.close()
    assert told(recorder.trace)[2:] == [
        "`echo` received `'hi'`. Then it yielded `'hi'` and paused.",
        "`ValueError('no')` was raised inside `echo`. "
        "It printed `caught`. Then it yielded and paused.",
        "Closing `echo` raised `GeneratorExit` inside it. Then it ended.",
    ]


def test_a_pipeline_pulls_each_value_through():
    story = told(pipeline())
    assert story[1:4] == [
        "`squares` started. Then it asked `countdown` for a value.",
        "`countdown` started. Then it yielded `2` and paused.",
        "`squares` received `2`. Then it yielded `4` and paused.",
    ]
    assert story[-1] == (
        "`squares` found that there are no more values. Then it finished."
    )


def test_two_tasks_take_turns():
    assert told(ping_pong(1)) == [
        "Nothing has run yet. `ping` is at the front of the queue.",
        "`ping` started and printed `ping 0`. Then it yielded. "
        "Now it is at the back of the queue.",
        "`pong` started and printed `pong 0`. Then it yielded. "
        "Now it is at the back of the queue.",
        "`ping` resumed. Then it finished.",
        "`pong` resumed. Then it finished.",
    ]


def test_the_place_in_the_queue_is_the_one_that_the_policy_gave():
    last_in = trace_of(countdown(1), speaker("a", 1), policy=Lifo())
    assert told(last_in)[1].endswith("Now it is at the front of the queue.")

    scheduler = Scheduler(Priority(decay=2))
    for priority in (3, 2, 0):
        scheduler.spawn(countdown(1), priority=priority)
    assert told(record(scheduler))[1] == (
        "`countdown #1` started. Then it yielded `1`. "
        "Now it is in place 2 of 3 in the queue."
    )


def test_no_place_is_claimed_in_a_queue_that_keeps_its_order_to_itself():
    class Secretive:
        def __init__(self):
            self.tasks = []
            self.push, self.pop = self.tasks.append, self.tasks.pop

        def __len__(self):
            return len(self.tasks)

    story = told(trace_of(countdown(1), policy=Secretive()))
    assert story[1] == (
        "`countdown` started. Then it yielded `1`. Now it is ready again."
    )


def test_a_parent_forks_a_child_and_waits_for_it():
    story = told(trace_of(parent()))
    assert story[1] == (
        "`parent` started. It forked `child` as task 2. "
        "Now it is at the back of the queue."
    )
    assert "made the system call `getpid()`" in story[2]
    assert story[3].endswith("Now it waits for `child`.")
    assert story[4] == (
        "`child` received `2`. It printed `I am task 2`. "
        "Then it returned `20` and finished. `parent` is ready again."
    )


def test_many_tasks_are_counted_and_not_listed():
    def spawner():
        yield from gather(*(countdown(1) for _ in range(30)))

    assert "`countdown #2`, `countdown #3` and 28 more" in told(trace_of(spawner()))[1]


def test_a_kill_is_asked_for_in_one_step_and_arrives_in_another():
    story = told(trace_of(killer()))
    assert "asked to kill `sleeper`" in story[3]
    assert story[4] == (
        "`Cancelled()` was raised inside `sleeper`. It printed `up`. Then it ended."
    )


def test_a_task_kills_itself():
    def quitter():
        yield kill((yield getpid()))

    assert "asked to kill itself" in told(trace_of(quitter()))[2]


def test_a_learners_own_scheduler_kills_at_once():
    assert told(own_scheduler())[4] == (
        "`boss` resumed. It killed `worker`. Now it is alone in the queue."
    )


def test_a_sleeper_has_a_deadline_and_wakes_at_it():
    assert told(trace_of(sleeper(0.5)))[1:] == [
        "`sleeper` started. Now it sleeps until time 0.5.",
        "At time 0.5, `sleeper` woke. It printed `up`. Then it finished.",
    ]


def test_a_timeout_arrives_as_an_exception():
    assert told(trace_of(impatient()))[2] == (
        "At time 2, `impatient` woke. `Cancelled('timed out')` was raised inside "
        "`impatient`. It printed 2 lines. Then it finished. The timeout raised "
        "`TimeoutError` in it."
    )


def test_an_endless_sleep_has_no_deadline():
    def forever():
        yield sleep(float("inf"))

    assert "until time" not in told(trace_of(forever()))[1]


def test_a_failure_names_its_error():
    assert told(trace_of(divider(0)))[-1] == (
        "`divider` resumed. "
        "Then it failed with `ZeroDivisionError('division by zero')`."
    )


def test_a_full_channel_blocks_and_a_get_unblocks():
    story = told(conveyor())
    assert story[4].endswith("Now it waits for room in channel `belt`.")
    assert story[5].endswith("`producer` is ready again.")


def test_the_last_step_of_a_deadlock_says_so():
    *earlier, last = told(stuck_dinner())
    assert last.endswith("No task can ever run again: this is a deadlock.")
    assert not any("deadlock" in sentence for sentence in earlier)


@pytest.mark.parametrize(
    ("program", "callee"),
    [(by_yield_from, "inner"), (by_trampoline, "inner"), (by_await, "nap")],
)
def test_each_kind_of_call_goes_in_and_comes_back(program, callee):
    story = told(trace_of(program()))
    assert f"went into `{callee}`" in story[1]
    assert f"came back from `{callee}`" in story[2]


def test_a_callee_that_raises_comes_back_with_its_exception():
    def careful():
        try:
            yield from divider(0)
        except ZeroDivisionError:
            yield

    assert told(careful())[2].startswith(
        "`careful` resumed. "
        "It came back from `divider` with the exception `ZeroDivisionError("
    )


def test_a_late_job_arrives():
    jobs = [Job("early", 4), Job("late", 1, arrival=2)]
    assert sum("`late` arrived." in s for s in told(simulate(jobs, Lifo()))) == 1


def test_an_asyncio_task_waits_for_its_future():
    async def napper():
        await asyncio.sleep(0.001)

    recorder = Recorder()
    asyncio.run(recorder.watch(napper()))
    assert told(recorder.trace)[1].endswith("Now it waits for an asyncio future.")


def test_a_backtick_in_a_name_does_not_end_it():
    trace = trace_of(wait(2), wait(1), names=["a`b", "`c` (task 1)"])
    assert parts(sentences(trace)[1])[-2:] == (("`c` (task 1)", 2), ".")
    assert ("a`b", 1) in parts(sentences(trace)[2])


def test_only_our_own_backticks_mark_code():
    failed = Failure(Who(1, "a"), "KeyError: '`b` and `'", 1)
    assert parts(wording.failure(failed)) == (("a", 1), " raised ", failed.error)
    assert parts(wording.halt(Halt("exit"))) == ("a callback called ", ("sys.exit",))


def test_a_clock_that_a_learners_scheduler_moves_is_mentioned():
    def napper():
        yield SysCall()

    ready, now = [], 0
    recorder = Recorder(ready=lambda: ready, clock=lambda: now)
    first, second = (recorder.watch(napper(), name) for name in "ab")
    ready.append(second)
    next(first)
    next(ready.pop())
    now = 5
    next(first, None)
    assert told(recorder.trace)[2].endswith(
        "Now it waits for the answer. Then the clock moved on to 5. `a` is ready again."
    )


def test_a_recording_that_begins_half_way_does_not_say_that_nothing_has_run():
    begun = countdown(2)
    next(begun)
    assert told(as_trace(begun))[0] == "The recording begins here."
