"""A background task that never outlives the work it accompanies."""

from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import clues
from coro.course.lessons.lesson12.story import Story, Work, describe, raised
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
    if work.clean_up:
        # Right answers differ in whether the two clean-ups overlap.
        story.run("with_spinner", call, kill_at)
        log.value(say("the list of what goes on after `with_spinner`"), story.late())
    else:
        story.tell("with_spinner", call, kill_at)


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss) or clues.not_delegated(miss, "work", None):
        return advice
    _, work, kill_at = miss.case
    if miss.kind == "raised" or work.clean_up or work.gives is coro.TaskKilled:
        return None
    events, stopped = miss.actual_tags, kill_at or isinstance(work.gives, type)
    finished = [event.who for event in events if event.how == "finished"]
    if raised(events, coro.TaskKilled):
        return clues.uncaught(miss, coro.TaskKilled)
    if stopped and "spinner" in finished:
        return say(
            "The spinner was not killed this time. An exception skips the lines after "
            "it, unless they are in `finally`."
        )
    if kill_at and "work" in finished:
        return say(
            "The work went on after the kill. A forked task does not stop with its "
            "parent, but `yield from work` does."
        )
    if any(e.who == "spinner" and e.over and e.how != "finished" for e in events):
        return say(
            "A kill only starts the clean-up. Do you then wait for the spinner to "
            "end, however the work ends?"
        )
    return clues.finally_returns(miss) or clues.dropped(miss, "work")


ENDLESS, SLOW_TO_STOP = Work(60), Work(60, clean_up=1)

WITH_SPINNER = Exercise(
    "with_spinner",
    code=CODE,
    given={"coro": coro},
    cases={
        "work that returns 7 after 3 s": (ENDLESS, Work(3, 7), None),
        "a spinner that takes 1 s to clean up": (SLOW_TO_STOP, Work(2), None),
        "a spinner that ends by itself after 1 s": (Work(1), Work(3, 0), None),
        "work that fails after 2 s": (SLOW_TO_STOP, Work(2, ConnectionError), None),
        "work that raises `TaskKilled`": (ENDLESS, Work(2, coro.TaskKilled), None),
        "a caller that is killed after 2 s": (SLOW_TO_STOP, Work(9), 2),
        "the same, with work that takes 3 s to clean up": (
            SLOW_TO_STOP,
            Work(9, clean_up=3),
            2,
        ),
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    hints=[
        "Only the spinner needs a task of its own. `yield from work` passes on the "
        "work's result, its error and a kill.",
        "Which block always runs, however the work ends? It may yield.",
        "In that block, kill the spinner and then wait for it. The wait raises "
        "`coro.TaskKilled`. You expect that, so catch it.",
    ],
    why="""
    The fork and the `finally` are a pair, like opening and closing a file. However the
    work ends, the spinner is killed, and the caller waits until it has cleaned up. Only
    then does the result or the exception go on.

    A kill or a timeout inside the `finally` cannot skip the spinner's kill, which needs
    no wait. But it does end the wait early. To be safe from that too, use
    `coro.gather`, as the solution of `first_of` does.
    """,
)
