import asyncio
import itertools
import json
import re
import time
from functools import partial

import pytest
from programs import bank, countdown, dinner, dropped_lock, hurried, lost_deposit

from coro.views import ManualStepper


def click(stepper, *requests):
    """Send what the page sends: a task's id, "undo" or "reset". Gives the answer."""
    for request in requests:
        choice = {"action": "choose", "task": request}
        content = {"action": request} if isinstance(request, str) else choice
        stepper._handle_custom_msg(content, [])
    answer = json.loads(stepper._position)
    words = (part if isinstance(part, str) else part[0] for part in answer["message"])
    return answer["status"], "".join(words)


def example_title(stepper):
    return re.search("<summary>(.*?)<", stepper.static_form()["text/html"])[1]


def test_the_goal_is_missed_and_then_reached():
    stepper = ManualStepper(bank, lost_deposit)
    assert click(stepper, 1) == ("playing", "Goal: Lose one of the two deposits.")
    assert click(stepper, 1, 2, 2)[0] == "missed"
    assert not stepper.reached
    assert click(stepper, "undo", "undo", "undo", 2, 1, 2) == (
        "reached",
        "✓ Goal reached. The outcome is 10.",
    )
    assert stepper.reached
    assert stepper.schedule == stepper.trace.order == [1, 2, 1, 2]
    assert click(stepper, "reset")[0] == "playing"
    assert stepper.schedule == []


def test_a_deadlock_is_reached_or_missed_according_to_the_goal():
    assert click(ManualStepper(dinner, "deadlock"), 1, 2, 1, 2)[0] == "reached"
    assert click(ManualStepper(dinner, lambda _: True), 1, 2, 1, 2)[0] == "missed"


def test_free_play_reports_the_outcome():
    assert click(ManualStepper(bank), 1, 1, 2, 2) == ("finished", "The outcome is 20.")


def test_a_late_click_on_a_task_that_has_ended_changes_nothing():
    stepper = ManualStepper(bank)
    assert click(stepper, "undo", 1, 1, 1)[0] == "playing"
    assert stepper.schedule == [1, 1]


@pytest.mark.parametrize("goal", ["dead lock", 10])
def test_a_goal_that_is_neither_kind_is_refused_with_a_guess(goal):
    with pytest.raises((TypeError, ValueError), match="lambda outcome: outcome =="):
        ManualStepper(bank, goal)


def test_a_setup_whose_outcome_drifts_is_refused_at_once():
    runs = itertools.count()

    def setup(scheduler):
        scheduler.spawn(countdown(1))
        return lambda: next(runs)

    with pytest.raises(RuntimeError, match="repeat"):
        ManualStepper(setup)


def test_a_goal_sees_a_list_as_a_list():
    def setup(scheduler):
        scheduler.spawn(countdown(0))
        return lambda: ["done"]

    stepper = ManualStepper(setup, lambda log: log == ["done"])
    assert example_title(stepper) == "Show a schedule that reaches the goal"


def test_the_search_for_an_example_does_not_disturb_a_shared_global():
    log = []

    def note(name):
        log.append(name)
        yield

    def setup(scheduler):
        log.clear()
        scheduler.spawn(note("a"))
        return lambda: tuple(log)

    stepper = ManualStepper(setup, lambda outcome: outcome == ("a",))
    click(stepper, 1)
    stepper.static_form()
    assert click(stepper, 1)[0] == "reached"


def test_the_static_form_asks_for_a_new_run_and_folds_its_example_away():
    form = ManualStepper(bank, lost_deposit).static_form()
    assert "run this cell again" in form["text/plain"]
    assert re.search("run this cell again.*<details><summary>", form["text/html"])


def test_an_example_is_found_among_too_many_schedules_to_try():
    stepper = ManualStepper(partial(dinner, seats=5), "deadlock")
    assert example_title(stepper) == "Show a schedule that reaches the goal"
    assert stepper._example.outcome == "deadlock"


def test_only_a_complete_search_says_that_the_goal_is_out_of_reach():
    assert example_title(ManualStepper(bank, "deadlock")).startswith("No schedule")
    hard = ManualStepper(partial(dinner, seats=4), lambda outcome: False)
    assert example_title(hard).startswith("A short search did not")


def test_a_task_that_fails_with_a_lock_held_reaches_a_deadlock():
    stepper = ManualStepper(dropped_lock, "deadlock")
    assert example_title(stepper) == "Show a schedule that reaches the goal"
    assert click(stepper, 1, 2, 1) == (
        "reached",
        "✓ Goal reached. Ada raised KeyError: 'lost'. The tasks are in a deadlock.",
    )


def test_undo_and_reset_work_when_a_task_reads_the_time_of_day():
    def timed():
        started = time.time_ns()
        yield
        print("took", time.time_ns() - started)
        yield

    stepper = ManualStepper(lambda scheduler: scheduler.spawn(timed()))
    assert click(stepper, 1, 1, "undo")[0] == "playing"
    assert stepper.schedule == [1]
    assert click(stepper, 1, "reset")[0] == "playing"
    assert stepper.schedule == []


def press(stepper, label):
    offers = json.loads(stepper._position)["offers"]
    (offer,) = (offer for offer in offers if offer["label"] == label)
    stepper._handle_custom_msg({"action": "choose", **offer}, [])


def test_the_reader_decides_whether_a_sleep_or_a_deadline_ends_first():
    stepper = ManualStepper(hurried)
    click(stepper, 1, 2, 2)
    press(stepper, "End the wait of Ada and run it")
    assert click(stepper) == ("finished", "The outcome is 'in time'.")
    click(stepper, "reset", 1)
    press(stepper, "Let the deadline of Ada pass")
    assert stepper.trace.steps[-1].changes[-1][:2] == (1, "ready")
    press(stepper, "Run Ada")
    assert click(stepper, 2, 2) == ("finished", "The outcome is 'late'.")
    assert stepper.schedule == [1, ("timeout", 1), 1, 2, 2]


def test_a_lambda_that_calls_an_async_function_is_played_on_asyncio():
    stepper = ManualStepper(lambda: asyncio.sleep(1, "rested"))
    assert stepper.trace.asyncio
