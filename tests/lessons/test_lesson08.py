"""Lesson 08's claims, on the lesson's own scheduler and system calls."""

import random
import re
from types import SimpleNamespace

import pytest
from lesson_code import read_lesson, run_lesson

import coro
from coro.course.catalog import lookup_quiz
from coro.course.lessons.lesson08 import built


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("08")


def queues(trace):
    """The ready queue after each step."""
    queue, after = list(trace.initial_queue), []
    for step in trace.steps:
        for at, remove, insert in step.queue:
            queue[at : at + remove] = insert
        after.append(list(queue))
    return after


def states(trace, id):
    """The states that a task entered, by step number."""
    return {
        number: change.state
        for number, step in enumerate(trace.steps, 1)
        for change in step.changes
        if change.task == id
    }


def run(scheduler, *coroutines):
    tasks = [scheduler.spawn(coroutine) for coroutine in coroutines]
    scheduler.run()
    return tasks


def test_both_tasks_ask_before_either_is_answered(lesson):
    printed = lesson.printed("scheduler.spawn(worker())")
    assert printed.splitlines() == ["Who am I?"] * 2 + ["I am task 1", "I am task 2"]


def test_the_table_of_the_finished_scheduler_has_each_class_and_method(lesson):
    text = {cell.id: cell.source for cell in read_lesson("08").cells}
    rows = re.findall(r"\| `(\w+)` \| `(.+?)` \|", text["l08-whole"])
    classes = reversed(lesson.BlockingScheduler.__mro__[:-1])
    assert [(name, methods.split("`, `")) for name, methods in rows] == [
        (kind.__name__, [name for name in vars(kind) if not name.startswith("_")])
        for kind in classes
    ]


def test_waiting_for_a_killed_task_gives_none_but_in_coro_an_error(lesson):
    def parent(fork, kill, wait):
        child = yield fork(lesson.download("film", 9))
        yield kill(child.id)
        try:
            return (yield wait(child))
        except coro.TaskKilled:
            return "an error"

    ours = parent(lesson.Fork, lesson.Kill, lesson.Wait)
    (task,) = run(lesson.BlockingScheduler(), ours)
    assert (task.done, task.result) == (True, None)
    (task,) = run(coro.Scheduler(), parent(coro.fork, coro.kill, coro.wait))
    assert task.result == "an error"


def test_the_recorder_shows_the_lessons_ready_queue(lesson):
    trace = lesson.app_trace
    assert (trace.queue, trace.initial_queue) == ("ordered", (1,))
    assert queues(trace) == [[2, 1], [1, 2]] * 3 + [[1], []]


def test_a_forked_child_gets_a_lane(lesson):
    trace = lesson.app_trace
    lanes = [(task.name, task.parent) for task in trace.tasks]
    assert lanes == [("app", None), ("spinner", 1)]
    assert (trace.steps[0].call, trace.steps[0].forked) == ("Fork", (2,))


def test_the_spinner_ends_in_step_7_and_its_killer_hears_in_step_8(lesson):
    trace = lesson.app_trace
    kill, after = trace.steps[6:]
    assert (kill.call, kill.killed, states(trace, 2)[7]) == ("Kill", (2,), "killed")
    assert "spinner cleans up" in kill.printed + kill.printed_after
    assert (after.sent, trace.outcome) == ("True", "finished")


def test_a_task_that_kills_itself_gets_an_ending(lesson):
    def quitter():
        yield lesson.Kill((yield lesson.GetPid()))
        print("this line never runs")

    trace = lesson.traced(lesson.Scheduler(), quitter())
    assert states(trace, 1) == {1: "ready", 2: "killed"}
    assert (trace.output, trace.outcome) == ("", "finished")


def test_a_blocked_task_that_is_killed_gets_an_ending_and_is_never_woken(lesson):
    def killer():
        child = yield lesson.Fork(lesson.patient())
        yield
        yield lesson.Kill(child.id)

    scheduler = lesson.BlockingScheduler()
    trace = lesson.traced(scheduler, killer())
    assert list(states(trace, 2).values())[-2:] == ["blocked", "killed"]
    assert (trace.output, trace.outcome) == ("", "finished")
    assert scheduler.blocked == scheduler.tasks == {}


def test_polling_takes_11_steps_and_waiting_takes_8(lesson):
    assert lesson.polling_trace.order == [1, 2] * 5 + [1]
    assert lesson.waiting_trace.order == [1, 2, 1, 2, 2, 2, 2, 1]
    parent = states(lesson.waiting_trace, 1)
    assert parent == {1: "ready", 3: "blocked", 7: "ready", 8: "done"}


def test_a_parent_that_is_only_blocked_is_left_behind_when_its_child_ends(lesson):
    scheduler = lesson.BlockOnlyScheduler()
    (parent,) = run(scheduler, lesson.patient())
    assert scheduler.blocked[parent].result == "film"
    assert not parent.done


def test_the_parent_that_is_woken_by_hand_gets_its_film(lesson):
    assert lesson.printed("scheduler.blocked.pop(parent)") == "Got the film\n"


@pytest.mark.parametrize("name", ["who_runs_after_a_fork", "killing_yourself"])
def test_a_quiz_has_the_same_answer_on_the_lessons_code(lesson, name, capsys):
    question = lookup_quiz(name)
    exec(question.program, dict(lesson.namespace))
    assert capsys.readouterr().out.strip() == question.output


def random_program(rng, depth, may_quit):
    """Moves for one task.

    A killed task lives a turn longer in `coro`, and its waiters get an error. So here
    no task is killed twice, or both killed and waited for.
    """
    moves, awaited = [], []
    for _ in range(rng.randrange(6)):
        move = rng.choice(["yield", "getpid", "unknown", "fork", "fork"])
        if move != "fork" or not depth:
            moves.append(("yield" if move == "fork" else move, None))
            continue
        fate = rng.choice(["wait", "kill", None])
        child = random_program(rng, depth - 1, may_quit=fate is None)
        moves.append(("fork", (child, fate)))
        awaited += [(fate, None)] if fate else []
    for move in [*awaited, ("wait for elder", None)]:
        moves.insert(rng.randrange(len(moves) + 1), move)
    return moves + [("quit", None)] * (may_quit and rng.random() < 0.3)


def play(program, calls, log, name="0", elder=None):
    children = {"wait": [], "kill": [], None: []}
    for index, (move, argument) in enumerate(program):
        answer = None
        if move == "yield":
            answer = yield "plain"
        elif move == "getpid":
            answer = yield calls.GetPid()
        elif move == "unknown":
            answer = yield calls.Kill(10_000)
        elif move == "fork":
            sibling = next(iter(children["wait"]), None)
            child = play(argument[0], calls, log, f"{name}.{index}", sibling)
            children[argument[1]].append(task := (yield calls.Fork(child)))
            answer = task.id
            yield  # in `coro`, even a task that has been killed hears whom it forked
        elif move == "wait" and children["wait"]:
            answer = yield calls.Wait(children["wait"][-1])
        elif move == "wait for elder" and elder:
            answer = yield calls.Wait(elder)
        elif move == "kill" and children["kill"]:
            answer = yield calls.Kill(children["kill"].pop().id)
        elif move == "quit":
            answer = yield calls.Kill((yield calls.GetPid()))
        log.append((name, move, answer))
    return name


def story(seed, scheduler, calls):
    rng, log = random.Random(seed), []
    programs = [random_program(rng, 3, may_quit=True) for _ in range(3)]
    plays = [play(each, calls, log, str(n)) for n, each in enumerate(programs)]
    results = [task.result for task in run(scheduler, *plays)]
    assert scheduler.tasks == {}
    return log, results


def test_the_lesson_its_exercises_and_coro_agree_on_random_programs(lesson):
    calls = SimpleNamespace(
        GetPid=coro.getpid, Fork=coro.fork, Kill=coro.kill, Wait=coro.wait
    )
    seen = set()
    for seed in range(300):
        expected = story(seed, coro.Scheduler(), calls)
        assert story(seed, lesson.BlockingScheduler(), lesson) == expected, seed
        assert story(seed, built.Scheduler(), built) == expected, seed
        seen |= {(move, bool(answer)) for _, move, answer in expected[0]}
    assert {("kill", True), ("wait", True), ("wait for elder", True)} <= seen


def test_the_recorder_changes_no_random_program_and_sees_each_ending(lesson):
    for seed in range(60):
        program = random_program(random.Random(seed), 3, may_quit=True)
        plain, watched, real_queues = [], [], []
        scheduler = lesson.BlockingScheduler()
        scheduler.spawn(play(program, lesson, plain))
        tasks = dict(scheduler.tasks)
        while scheduler.step():
            tasks |= scheduler.tasks
            real_queues.append([task.id for task in scheduler.ready])

        trace = lesson.traced(type(scheduler)(), play(program, lesson, watched))
        assert (watched, queues(trace)) == (plain, real_queues), seed
        endings = {t.id: [*states(trace, t.id).values()][-1] for t in trace.tasks}
        # Every program that runs to its end returns its name.
        assert endings == {
            id: "done" if task.result else "killed" for id, task in tasks.items()
        }, seed
