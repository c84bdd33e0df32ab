"""A message is a string that remembers how it was made."""

import copy
import json

import pytest

from coro.observe.messages import counted, listed, say, stored, together


def test_braces_in_a_value_stay_as_they_are():
    assert say("It gave {value}.", value="{name}") == "It gave {name}."


def test_a_hole_with_no_value_is_an_error():
    with pytest.raises(KeyError, match="value"):
        say("It gave {value}.")


def test_a_number_picks_its_sentence():
    told = [counted("One step.", "{n:,} steps.", n) for n in (0, 1, 1200)]
    assert told == ["0 steps.", "One step.", "1,200 steps."]


def test_sentences_and_names_are_put_together():
    assert together("", "One.", None, "Two.") == "One. Two."
    assert together(None) == ""
    assert [listed("abc"[:n]) for n in (1, 2, 3)] == ["a", "a and b", "a, b and c"]


def test_a_copy_is_stored_as_its_message_and_values():
    inner = say("step {number}", number=2)
    message = copy.deepcopy(say("{what} gave {value}.", what=inner, value=None))
    assert json.loads(json.dumps(stored(message))) == {
        "message": "{what} gave {value}.",
        "values": {
            "what": {"message": "step {number}", "values": {"number": 2}},
            "value": "None",
        },
    }
    assert stored("A teacher's words.") == "A teacher's words."
