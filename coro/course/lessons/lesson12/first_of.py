"""Running several coroutines until one of them ends."""

import ast
from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons import task_slips
from coro.course.lessons.lesson12.story import Story, Work, describe
from coro.course.lessons.slips import slip

CODE = """
def first_of(*coroutines):
    results = []

    def run(coroutine):
        results.append((yield from coroutine))
        raise coro.Cancelled

    try:
        yield from coro.gather(*[run(coroutine) for coroutine in coroutines])
    except coro.TaskKilled:
        if not results:  # it is the first coroutine's own error
            raise
    return results[0]
"""


def probe(answer: Any, case: tuple[list[Work], float | None], log: Log) -> None:
    plans, kill_at = case
    story = Story(log)
    works = [story.work(name, plan) for name, plan in zip("abcd", plans, strict=False)]
    if kill_at == 0:
        # Right answers differ in how many have started by then.
        story.run("first_of", answer(*works), kill_at)
        log.value(say("the list of what goes on after `first_of`"), story.late())
    else:
        story.tell("first_of", answer(*works), kill_at)


def diagnose(miss: Miss) -> str | None:
    if (advice := slip(miss)) or miss.kind == "raised":
        return advice
    source, (plans, kill_at) = miss.source, miss.case
    if kill_at is not None:
        if source.has("_.fork(...)") and not source.has("_.fork(...)", ast.Try):
            return say(
                "A kill can arrive at any `yield`, even between two forks. Are the "
                "forks and the wait inside a `try` whose `finally` stops the tasks?"
            )
        return None
    first = min(plans, key=lambda plan: plan.seconds)
    # Only polling gets whole seconds right and fractions wrong.
    if miss.kind == "endless" or first.seconds % 1:
        return task_slips.POLLS if source.has(ast.While) else None
    if miss.kind != "differs":
        return None
    expected, actual = miss.expected_tag, miss.actual_tag
    ended = sum(event.how in ("finished", "failed") for event in miss.actual_tags)
    if ended > 1 and source.mentions("WaitForAny"):
        return None
    if ended > 1:
        return say(
            "The others went on after the first had ended. Who stops them at that "
            "moment? A `wait` for one task does not notice that another has ended, "
            "and `gather` stops early only if one of its tasks raises."
        )
    if expected.who != "first_of" == actual.who:
        return say(
            "`first_of` ended too soon. Does it wait for the winner, and then for the "
            "clean-up of the others?"
        )
    cleaned = [event.time for event in miss.actual_tags if event.how == "cleaned"]
    if expected.how == actual.how == "cancelled" and actual.time in cleaned:
        return say("Are all the others killed before you wait for any of them?")
    if isinstance(actual.value, coro.Task) or (
        first.gives is ConnectionError and source.has("_.result")
    ):
        return say(
            "`yield coro.wait(task)` gives the winner's result, or raises its error. "
            "The task itself does neither, and its `.result` never raises."
        )
    return None


FIRST_OF = Exercise(
    "first_of",
    code=CODE,
    given={"coro": coro},
    cases={
        "`a` alone, which takes 2 s": ([Work(2, "A")], None),
        "`a` alone, which returns 0 after 1 s": ([Work(1, 0)], None),
        "`a` and `b`, which take 1 and 5 s": ([Work(1, "A"), Work(5, "B")], None),
        "`a`, `b` and `c`, which take 5, 2 and 3 s": (
            [Work(5, "A"), Work(2, "B"), Work(3, "C")],
            None,
        ),
        "`a`, of 5 s and 1 s of clean-up, and `b`, which returns `None` after 2 s": (
            [Work(5, "A", clean_up=1), Work(2, None)],
            None,
        ),
        "`a`, of 5 s, and `b`, which fails after 2 s": (
            [Work(5, "A"), Work(2, ConnectionError)],
            None,
        ),
        "`a`, of 5 s and 1 s of clean-up, and `b`, which fails after 2 s": (
            [Work(5, "A", clean_up=1), Work(2, ConnectionError)],
            None,
        ),
        "`a`, of 1 s, and `b`, `c` and `d`, of 9 s and 1, 3 and 2 s of clean-up": (
            [Work(1, "A"), *(Work(9, clean_up=seconds) for seconds in (1, 3, 2))],
            None,
        ),
        "`a`, of 5 s, and `b`, which raises `TaskKilled` after 2 s": (
            [Work(5, "A"), Work(2, coro.TaskKilled)],
            None,
        ),
        "`a` and `b`, of 5 and 6 s, and a caller that is killed after 1 s": (
            [Work(5, "A"), Work(6, "B")],
            1,
        ),
        "`a` and `b`, which take 0.93 and 0.3719 s": (
            [Work(0.93, "A"), Work(0.3719, "B")],
            None,
        ),
        "four coroutines of 5 to 8 s, and a caller that is killed as it starts them": (
            [Work(5), Work(6), Work(7), Work(8)],
            0,
        ),
    },
    probe=probe,
    describe=describe,
    diagnose=diagnose,
    hints=[
        "`coro.gather` already stops the others, waits for their clean-up and passes "
        "on a kill. But what makes it stop early?",
        "It stops when one of its tasks fails or is killed. So put each coroutine "
        "inside a generator that keeps the result and then raises. Gather those "
        "generators.",
        "A task that raises `coro.Cancelled` ends as killed. `gather` then raises "
        "`coro.TaskKilled`, as `wait` would.",
    ],
    why="""
    `gather` stops at the first task that does not return. So the winner keeps its
    result and cancels itself. `gather` kills the others, waits while they clean up and
    raises `TaskKilled`. A real error, or a kill of the caller, goes on to the caller.

    An exception of your own would stop `gather` too. But it counts as a failure. So if
    the caller were killed before it received that exception, `run` would raise it.
    """,
)
