import inspect

import pytest
from lesson_code import run_lesson

from coro.course import lookup


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("04")


@pytest.fixture(scope="module")
def traces(lesson):
    return [cell.shown.trace for cell in lesson.ran if "Stepper(" in cell.source]


def test_the_guesser_finds_every_number(lesson):
    for number in range(1, 101):
        game = lesson.guesser(1, 100)
        guesses = [next(game)]
        while guesses[-1] != number and len(guesses) < 7:
            guesses.append(game.send("higher" if guesses[-1] < number else "lower"))
        with pytest.raises(StopIteration) as stop:
            game.send("right")
        assert (guesses[-1], stop.value.value) == (number, len(guesses))


def test_reply_is_assigned_in_the_step_after_the_guess(traces):
    first, second, third = traces[0].steps
    assert first.value == "4"
    assert "reply" not in dict(first.stack.frames[0].locals)
    assert (second.sent, second.value) == ("'higher'", "6")
    assert dict(second.stack.frames[0].locals)["reply"] == "'higher'"
    assert third.stop == "return"


def test_send_throw_and_close_each_run_their_own_lines(traces):
    (source,) = traces[1].sources
    marks = ["parts.append", "timed out", "connection closed"]
    ran = [
        "".join(source.lines[line - source.first_line] for _, line in step.lines)
        for step in traces[1].steps[1:]
    ]
    assert [[m for m in marks if m in text] for text in ran] == [[m] for m in marks]


@pytest.mark.parametrize(
    ("state", "method", "arguments", "outcome", "after"),
    [
        ("new", "send", [None], "part 1, please", "GEN_SUSPENDED"),
        ("new", "send", ["co"], TypeError, "GEN_CREATED"),
        ("new", "throw", [TimeoutError()], TimeoutError, "GEN_CLOSED"),
        ("new", "close", [], None, "GEN_CLOSED"),
        ("finished", "send", [None], StopIteration, "GEN_CLOSED"),
        ("finished", "send", ["co"], StopIteration, "GEN_CLOSED"),
        ("finished", "throw", [TimeoutError()], TimeoutError, "GEN_CLOSED"),
        ("finished", "close", [], None, "GEN_CLOSED"),
    ],
)
def test_the_table_of_calls(lesson, state, method, arguments, outcome, after):
    generator = lesson.download(2)
    if state == "finished":
        generator.close()
    try:
        result = getattr(generator, method)(*arguments)
    except Exception as error:
        result = type(error)
    assert (result, inspect.getgeneratorstate(generator)) == (outcome, after)


def test_the_example_form_falls_back_on_water(lesson):
    fill_in = lookup("fill_in").solution()
    assert fill_in(lesson.order_form(), {"dish?": "soup"}) == "soup and water"


@pytest.mark.parametrize(
    "call",
    [next, lambda g: g.send(1), lambda g: g.throw(KeyError()), lambda g: g.close()],
)
def test_a_running_generator_refuses_every_call_of_the_table(call):
    def drives_itself():
        yield call(generator)

    generator = drives_itself()
    with pytest.raises(ValueError, match="already executing"):
        next(generator)
