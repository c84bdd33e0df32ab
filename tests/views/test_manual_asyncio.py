import asyncio
import gc
import json
import sys
import time

import pytest
from asyncio_races import hurried, search_box, two_locks

from coro import aio
from coro.aio.schedules.program import AsyncProgram
from coro.observe import Playthrough
from coro.views import ManualStepper


def position(stepper):
    return json.loads(stepper._position)


def labels(stepper):
    return [offer["label"] for offer in position(stepper)["offers"]]


def click(stepper, *buttons):
    """Each is "undo", "reset", or the place of an offer. Gives the status."""
    for button in buttons:
        request = {"action": button}
        if isinstance(button, int):
            request = {"action": "choose", **position(stepper)["offers"][button]}
        stepper._handle_custom_msg(request, [])
    return position(stepper)["status"]


def test_the_learner_chooses_which_wait_ends_and_takes_it_back():
    stepper = ManualStepper(search_box(), lambda shown: shown == "old")
    assert "reaches the goal" in stepper.static_form()["text/html"]
    assert labels(stepper) == ["Run main"]
    click(stepper, 0, 0, 0)
    assert labels(stepper) == ["End the wait of search #2", "End the wait of search #3"]
    assert click(stepper, 0, 0, 0, 0, 0) == "missed"
    assert click(stepper, *["undo"] * 5, 1, 0, 0, 0, 0) == "reached"
    assert stepper.schedule == aio.explore(search_box()).example("old")
    assert (click(stepper, "reset"), stepper.schedule) == ("playing", [])


def test_a_deadline_has_a_button_of_its_own():
    stepper = ManualStepper(hurried)
    click(stepper, 0)
    assert labels(stepper) == [
        "End the wait of hurried",
        "Let the deadline of hurried pass",
    ]
    assert click(stepper, 1, 0) == "finished"
    assert stepper.trace.steps[-1].value == "'late'"


def test_a_deadlock_is_reached_inside_a_kernel_that_works_between_clicks():
    async def kernel():
        stepper = ManualStepper(two_locks, "deadlock")
        usual = (
            asyncio.all_tasks(),
            time.monotonic,
            sys.gettrace(),
            asyncio.Lock.acquire,
        )
        for choice in aio.explore(two_locks).deadlocks[0]:
            status = click(stepper, stepper._play.choices.index(choice))
            await asyncio.to_thread(int)
            assert usual == (
                asyncio.all_tasks(),
                time.monotonic,
                sys.gettrace(),
                asyncio.Lock.acquire,
            )
        return status, click(stepper, "undo")

    assert asyncio.run(kernel()) == ("reached", "playing")


@pytest.mark.filterwarnings("error")
def test_a_run_that_is_dropped_half_way_cleans_up_in_silence(capsys):
    log = []

    async def main():
        try:
            await asyncio.sleep(1)
        finally:
            await asyncio.sleep(0)
            print("goodbye")
            log.append("cleaned up")

    Playthrough(AsyncProgram(main, "ManualStepper")).choose(1)
    gc.collect()
    assert (log, capsys.readouterr()) == (["cleaned up"], ("", ""))


def test_a_called_main_is_refused():
    with pytest.raises(TypeError, match="ManualStepper.*Drop the call"):
        ManualStepper(hurried())
