import pytest
from lesson_code import run_lesson

from coro.course import lookup


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("03")


def test_the_generator_gives_the_same_requests_as_the_list(lesson):
    lines = lesson.LOG.splitlines()
    assert list(lesson.parse(lines)) == lesson.parse_all(lines)
    assert lesson.parse_all(lines)[1] == ("/logo.png", 404, 153)


def test_the_frame_keeps_the_total_and_step_3_yields_nothing(lesson):
    steps = lesson.shown("Stepper(running_total").trace.steps
    assert dict(steps[1].stack.frames[0].locals)["total"] == "700"
    assert [step.stop for step in steps] == ["yield", "yield", "return"]


def test_one_next_reads_two_lines_of_the_log(lesson):
    steps = lesson.shown("Stepper(recorder.trace").trace.steps
    assert [step.stop for step in steps] == ["resume", "yield"] * 2 + ["yield"]
    assert steps[-1].value == "'/logo.png'"


def test_the_examples_in_the_exercises_are_true(lesson):
    assert list(lookup("changes").solution()([5, 5, 7, 7, 5])) == [5, 7, 5]
    batches = lookup("batches").solution()("abcde", 2)
    assert list(batches) == [["a", "b"], ["c", "d"], ["e"]]
    late = lesson.render_range(5, 2, str)
    with pytest.raises(ValueError):
        next(late)
