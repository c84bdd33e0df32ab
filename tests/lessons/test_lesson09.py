"""Lesson 09's claims, on the lesson's own trampolines."""

import random
import traceback
from types import SimpleNamespace

import pytest
from lesson_code import run_lesson

import coro
from coro.course import check, lookup
from coro.course.catalog import lookup_quiz
from coro.course.lessons.lesson09 import built


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("09")


def stacks(trace):
    """The names on the stack after each step, outermost first."""
    return [
        [trace.sources[frame.source].function for frame in step.stack.frames]
        for step in trace.steps
    ]


@pytest.mark.parametrize("name", ["simple_trampoline", "trampoline"])
def test_the_recorder_shows_depths_1_2_1(lesson, name):
    trace = lesson.traced(getattr(lesson, name)(lesson.backup()))
    assert [step.stack.depth for step in trace.steps] == [1, 2, 1, 0]
    assert stacks(trace) == [["backup"], ["backup", "download"], ["backup"], []]
    assert trace.steps[2].stack.frames[0].locals == (("size", "6"),)
    assert (trace.tasks[0].name, trace.outcome) == ("backup", "finished")


def test_the_exception_takes_two_generators_off_the_stack_in_step_3(lesson):
    trace = lesson.failure_trace
    assert stacks(trace)[1:3] == [
        ["careful_backup", "upload", "connect"],
        ["careful_backup"],
    ]
    assert trace.steps[2].printed == "will try tomorrow: the archive is down\n"
    assert trace.outcome == "finished"


def test_an_error_from_outside_is_caught_by_the_callers_except(lesson):
    assert lesson.printed("running.throw") == "will try tomorrow: the cable is out\n"


def test_the_quiz_has_the_same_answer_on_the_lessons_trampoline(lesson, capsys):
    question = lookup_quiz("the_callee_raises")
    with pytest.raises(ConnectionError):
        exec(question.program, dict(lesson.namespace))
    assert (capsys.readouterr().out, question.output) == ("", "ConnectionError")


def test_by_hand_the_error_comes_out_of_two_and_the_third_catches_it(lesson):
    assert lesson.printed("calls = [").splitlines() == [
        "it came out of connect",
        "it came out of upload",
        "will try tomorrow: the archive is down",
    ]


def test_the_stretch_can_be_built_on_the_lessons_resume_and_retval(lesson):
    names = dict(lesson.namespace)
    exec(lookup("limited_stack").code, names)
    result = check("limited_stack", names["limited"])
    assert result.passed, result.message


def random_nest(rng, depth, errors):
    """A generator's plan: its moves, what it catches round each, and how it ends."""
    catches = rng.choice([(), KeyError, (KeyError, ValueError)])
    # The simple trampoline knows neither errors nor `retval`.
    endings = ["return", "fall off", *["retval", KeyError, ValueError] * errors]
    moves = [
        random_nest(rng, depth - 1, errors) if depth and rng.random() < 0.5 else None
        for _ in range(rng.randrange(4))
    ]
    return moves, catches, rng.choice(endings)


def play(plan, retval, log, name="0"):
    moves, catches, ending = plan
    try:
        for index, callee in enumerate(moves):
            here = f"{name}.{index}"
            try:
                got = yield play(callee, retval, log, here) if callee else here
                log.append((here, "got", got))
            except catches as error:
                log.append((here, "caught", repr(error)))
        if ending == "retval" and retval:
            yield retval(name)
            log.append((name, "ran on after retval", None))
        elif ending in ("return", "retval"):
            return name
        elif ending != "fall off":
            raise ending(name)
    finally:
        log.append((name, "cleaned up", None))


def story(seed, kit, name, errors):
    """Drive a random nest with random sends, and with throws and closes if `errors`."""
    rng, log = random.Random(seed), []
    outer = getattr(kit, name)(play(random_nest(rng, 4, errors), kit.retval, log))
    try:
        log.append(("driver", "heard", next(outer)))
        while (luck := rng.random() if errors else 1) > 0.05:
            if luck < 0.3:
                yielded = outer.throw(rng.choice([KeyError, ValueError])("thrown"))
            else:
                yielded = outer.send(len(log))
            log.append(("driver", "heard", yielded))
        outer.close()
        log.append(("driver", "closed it", None))
    except (StopIteration, KeyError, ValueError) as ending:
        log.append(("driver", type(ending).__name__, ending.args or (None,)))
    return log


@pytest.mark.parametrize(
    ("name", "errors", "events"),
    [
        ("simple_trampoline", False, {"got", "StopIteration"}),
        ("trampoline", True, {"caught", "closed it", "KeyError", "StopIteration"}),
    ],
)
def test_the_lesson_its_exercises_and_coro_agree_on_random_nests(
    lesson, name, errors, events
):
    finished = SimpleNamespace(stacked=coro.stacked, retval=coro.retval)
    # The lesson's trampolines know no `retval`, so their callees return instead.
    own = SimpleNamespace(**{name: getattr(lesson, name)}, retval=None)
    seen = set()
    for seed in range(1_000):
        expected = story(seed, finished, "stacked", errors)
        assert story(seed, own, name, errors) == expected, seed
        assert story(seed, built, name, errors) == expected, seed
        seen |= {event for _, event, _ in expected}
    assert events <= seen


def test_a_paused_caller_is_not_on_pythons_stack_as_the_diagram_shows(lesson):
    def callee():
        yield [frame.name for frame in traceback.extract_stack()]

    def caller():
        yield callee()

    names = next(lesson.simple_trampoline(caller()))
    assert names[-2:] == ["simple_trampoline", "callee"]
    assert "caller" not in names


def test_the_call_by_hand_prints_what_the_trampoline_prints(lesson):
    by_hand = lesson.printed("stack = [backup()]")
    asked = "the scheduler is asked: getpid()\n"
    assert by_hand.replace(asked, "") == lesson.backup_trace.output
