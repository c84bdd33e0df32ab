"""A background task that never outlives the work it accompanies."""

from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson12.story import Story, Work, met_a_kill
from coro.course.lessons.slips import slip

CODE = """
def with_spinner(spinner, work):
    task = yield coro.fork(spinner)
    try:
        return (yield from work)
    finally:
        yield coro.kill(task)
        try:
            yield coro.wait(task)
        except coro.TaskKilled:
            pass
"""


def probe(answer: Any, case: tuple[Work, Work, float | None], log: Log) -> None:
    spinner, work, kill_at = case
    story = Story(log)
    call = answer(story.work("spinner", spinner), story.work("work", work))
    story.tell("with_spinner", call, kill_at)


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    if "'generator' object is not callable" in str(miss.error):
        return "`spinner` and `work` are generators already. Do not call them."
    if miss.kind == "raised":
        return None
    _, work, kill_at = miss.case
    events = miss.actual_tags
    ran = {event.who for event in events}
    finished = {event.who: event.time for event in events if event.how == "finished"}
    if met_a_kill(events):
        return "Waiting for a task that you have killed raises `TaskKilled`. Catch it."
    if kill_at is not None and "work" in finished:
        return "The work outlived the kill. Run it in your own task, with `yield from`."
    if "work" not in ran:
        return "The work never ran. Call it with `yield from work`."
    if finished.get("spinner") == ENDLESS.seconds:
        if kill_at is not None or isinstance(work.gives, type):
            return (
                "An exception skips the lines after it, unless they are in `finally`."
            )
        return "The spinner ran to its end. Fork it, and kill it when the work is over."
    if "spinner" not in ran:
        return "The spinner never ran. It needs a task of its own: use `coro.fork`."
    if miss.expected_tag and miss.expected_tag.who == "spinner":
        return "A kill only starts the clean-up. Wait for the spinner to end."
    return "Pass on the way that the work ended: its result, or its exception."


ENDLESS, SLOW_TO_STOP = Work(60), Work(60, clean_up=1)

WITH_SPINNER = Exercise(
    "with_spinner",
    code=CODE,
    given={"coro": coro},
    cases={
        "work that returns 7 after 3 s": (ENDLESS, Work(3, 7), None),
        "a spinner that takes 1 s to clean up": (SLOW_TO_STOP, Work(2), None),
        "a spinner that ends by itself after 1 s": (Work(1), Work(3), None),
        "work that fails after 2 s": (SLOW_TO_STOP, Work(2, ConnectionError), None),
        "a caller that is killed after 2 s": (SLOW_TO_STOP, Work(9), 2),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Only the spinner needs a task of its own. `yield from work` passes on the "
        "work's result, its error and a kill, all by itself.",
        "Which block runs whichever way the work ends? It may yield.",
        "There, kill the spinner and then wait for it. That wait raises "
        "`coro.TaskKilled`, which is just what you expect.",
    ],
    why="""
    The fork and the `finally` are a pair, like opening and closing a file. However the
    work ends, the spinner is killed, and the wait holds the caller back until it has
    cleaned up. Only then does the result or the exception travel on.

    A kill or a timeout inside the `finally` cannot skip the spinner's kill, which needs
    no wait. But it does cut the wait short. To close that gap too, build on
    `coro.gather`, as the solution of `first_of` does.
    """,
)
