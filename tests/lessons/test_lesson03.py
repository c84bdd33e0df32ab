import pytest
from lesson_code import run_lesson

from coro.course import lookup


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("03")


@pytest.mark.parametrize("count", [0, 1, 5])
def test_the_generator_is_the_same_iterator_as_the_class(lesson, count):
    assert list(lesson.pages(count)) == list(lesson.Pages(count))


def test_the_frame_keeps_the_balance_and_step_4_yields_nothing(lesson):
    steps = lesson.shown("Stepper(savings").trace.steps
    assert dict(steps[0].stack.frames[0].locals)["balance"] == "1100"
    assert [step.stop for step in steps] == ["yield", "yield", "yield", "return"]


def test_the_list_needs_tens_of_megabytes(lesson):
    assert 30e6 < lesson.for_list < 50e6


def test_in_steps_4_to_8_one_request_reads_two_lines(lesson):
    steps = lesson.shown("Stepper(recorder.trace").trace.steps
    assert [(step.stop, step.value) for step in steps[3:8]] == [
        ("resume", "read"),
        ("yield", "'ok'"),
        ("resume", "read"),
        ("yield", "'ERROR no song'"),
        ("yield", "'no song'"),
    ]


def test_the_examples_in_the_exercises_are_true(lesson):
    assert list(lookup("changes").solution()([5, 5, 7, 7, 5])) == [5, 7, 5]
    batches = lookup("batches").solution()("abcde", 2)
    assert list(batches) == [["a", "b"], ["c", "d"], ["e"]]
    late = lesson.render_range(5, 2, str)
    with pytest.raises(ValueError):
        next(late)
