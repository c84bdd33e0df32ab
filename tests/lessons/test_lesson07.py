"""Lesson 07's own policies do what the lesson says, and what `coro`'s do."""

import re
from dataclasses import replace

import pytest
from answers import RIGHT
from answers import lesson07 as answers
from lesson_code import read_lesson, run_lesson
from turn_programs import SEEDS, Run, queues_in

import coro
from coro.course import check, lookup
from coro.course.catalog import lookup_quiz
from coro.course.lessons.lesson07 import built
from coro.course.lessons.lesson07.policies import Work, trace
from coro.observe import Recorder, simulate

# The lesson's class, the class in coro, and the arguments of both.
POLICIES = [
    ("Line", "RoundRobin", ()),
    ("FirstCome", "FirstCome", ()),
    ("Lifo", "Lifo", ()),
    ("Priority", "Priority", ()),
    *[("RoundRobin", "RoundRobin", (quantum,)) for quantum in (1, 2, 3)],
    *[("Decaying", "Priority", (decay,)) for decay in (0.5, 1, 3)],
]
each_policy = pytest.mark.parametrize(("ours", "theirs", "args"), POLICIES)


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("07")


def test_the_first_cell_draws_nothing_and_so_loads_no_matplotlib():
    first = next(cell for cell in read_lesson("07").cells if cell.cell_type == "code")
    assert first.outputs == []
    assert "import" not in first.source


def play(scheduler, seed, watch=lambda coroutine: coroutine):
    def spawn(coroutine, priority):
        return scheduler.spawn(watch(coroutine), priority=priority)

    return Run(seed, spawn).play(scheduler)


@each_policy
def test_a_policy_agrees_with_coros_on_every_scheduler(lesson, ours, theirs, args):
    for seed in SEEDS:
        expected = play(coro.Scheduler(getattr(coro, theirs)(*args)), seed)
        for kind in (lesson.Scheduler, coro.Scheduler, built.Scheduler):
            assert play(kind(getattr(lesson, ours)(*args)), seed) == expected, seed


@each_policy
def test_a_recorder_sees_the_real_queue(lesson, ours, theirs, args):
    for seed in SEEDS[:10]:
        scheduler = lesson.Scheduler(getattr(lesson, ours)(*args))
        recorder = Recorder(ready=lambda scheduler=scheduler: scheduler.ready)
        queues, _, _ = play(scheduler, seed, recorder.watch)
        assert queues_in(recorder.trace) == queues, seed
        assert recorder.trace.order == [queue[0] for queue in queues[:-1]], seed


def schedule(lesson, policy, documents=None):
    order = lesson.download_all(documents or lesson.OFFICE, policy).order
    return "".join(map(str, order))


def test_the_office_is_served_as_the_text_says(lesson):
    assert schedule(lesson, lesson.Line()) == "12312312121"
    assert schedule(lesson, lesson.FirstCome()) == "11111222233"
    assert schedule(lesson, lesson.Lifo()) == "33222211111"
    assert schedule(lesson, lesson.RoundRobin(3)) == "11122233112"
    assert schedule(lesson, lesson.Priority()) == "33121212121"


def test_longer_turns_switch_less_respond_later_and_become_first_come(lesson):
    rows = re.findall(r"response=(\S+)  switches=(\d+)", lesson.printed("range(1, 7)"))
    responses, switches = ([float(row[i]) for row in rows] for i in (0, 1))
    assert (responses, switches) == (sorted(responses), sorted(switches)[::-1])
    by_quantum = {q: schedule(lesson, lesson.RoundRobin(q)) for q in range(1, 7)}
    first_come = schedule(lesson, lesson.FirstCome())
    assert [q for q, order in by_quantum.items() if order == first_come] == [5, 6]


def test_the_note_starves_for_14_steps_and_with_decay_runs_in_step_7(lesson):
    assert schedule(lesson, lesson.Priority(), lesson.RUSH).index("1") == 14
    decaying = lesson.shown("Stepper(download_all(").trace
    places = [queue.index(1) for queue in queues_in(decaying)[:7]]
    assert (places, decaying.order[6]) == ([2, 2, 2, 2, 2, 1, 0], 1)


def test_measure_agrees_with_the_table_that_is_worked_out_by_hand(lesson):
    assert lesson.printed("def measure").split()[2:] == [
        "turnaround=9.0",
        "response=1.0",
        "switches=10",
    ]


def test_no_order_of_steps_has_a_better_turnaround_than_shortest_first():
    def totals(left, time=1):
        if not any(left):
            yield 0
        for index, steps in enumerate(left):
            if steps:
                rest = [*left[:index], steps - 1, *left[index + 1 :]]
                ends_now = time if steps == 1 else 0
                yield from (ends_now + total for total in totals(rest, time + 1))

    assert min(totals([5, 4, 2])) == 2 + 6 + 11


def test_a_heap_of_1000_needs_about_10_comparisons_to_give_its_smallest(lesson):
    compared = []

    class Counted(int):
        def __lt__(self, other):
            compared.append(other)
            return int(self) < int(other)

    heap = [Counted(number) for number in range(1_000)]
    assert lesson.heappop(heap) == 0
    assert 8 <= len(compared) <= 12


def test_only_with_decay_does_the_late_message_run_straight_through(lesson):
    assert simulate(lesson.jobs, lesson.Decaying()).trace.order[8:11] == [3, 3, 3]
    assert simulate(lesson.jobs, lesson.Line()).trace.order[8:11].count(3) == 1


@pytest.mark.parametrize("name", ["last_in_first_out", "a_tie_in_the_heap"])
def test_a_quiz_has_the_same_answer_on_the_lessons_classes(lesson, name):
    quiz = lookup_quiz(name)
    given = {each: getattr(lesson, each) for each in quiz.given}
    assert replace(quiz, given=given).output == quiz.output


@pytest.mark.parametrize(
    ("name", "case", "start"),
    [
        ("express_lane", [Work("a", 2), Work("b", 2, 1), Work("c", 2, 9)], "bcbcaa"),
        ("fewest_steps", [Work("a", 9), Work("b", 9, after=2)], "aabbaba"),
        ("weighted", [Work("a", 9, 2), Work("b", 9, 1)], "aabaab"),
        ("ageing", [Work("a", 9), Work("b", 9, 2)], "bbabba"),
    ],
)
def test_the_example_of_an_exercise_is_right(name, case, start):
    order = trace(lookup(name).solution(), case).order
    assert "".join(case[id - 1].name for id in order).startswith(start)


@pytest.mark.parametrize("name", ["express_lane", "fewest_steps", "ageing"])
def test_right_answers_follow_one_schedule_beyond_the_checked_cases(lesson, name):
    def log(policy, seed):
        scheduler = lesson.Scheduler(policy())
        run = Run(seed, scheduler.spawn)
        scheduler.run()
        return run.log

    solution = lookup(name).solution()
    assert RIGHT[name]
    for seed in SEEDS:
        for answer in RIGHT[name]:
            assert log(answer, seed) == log(solution, seed), (answer, seed)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("express_lane", answers.StrictPriority),
        ("fewest_steps", answers.StartsEachPushAtZero),
        ("weighted", answers.ResetsForANewcomer),
        ("ageing", answers.NeverAges),
    ],
)
def test_an_answer_with_the_wrong_order_gets_two_timelines(name, answer):
    assert check(name, answer).picture.data.startswith(b"\x89PNG")
