"""Running several coroutines until one of them ends."""

from typing import Any

import coro
from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson12.story import Story, Work, met_a_kill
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
    works = [story.work(name, plan) for name, plan in zip("abc", plans, strict=False)]
    story.tell("first_of", answer(*works), kill_at)


def diagnose(miss: Miss) -> str | None:
    if advice := slip(miss):
        return advice
    if miss.kind == "endless":
        return "A loop that only yields lets no time pass. Block until something ends."
    if miss.kind == "raised":
        return None
    plans, kill_at = miss.case
    expected, actual = (e and e.who for e in (miss.expected_tag, miss.actual_tag))
    first = min(plans, key=lambda plan: plan.seconds)
    if met_a_kill(miss.actual_tags):
        return "Waiting for a task that was killed raises `TaskKilled`."
    if kill_at is not None:
        return "A kill of the caller must reach them all, and then travel on."
    if first.seconds % 1:  # only polling gets whole seconds right and these wrong
        return "The winner was noticed late. Do not poll: let it stop the others."
    if expected != "first_of" and actual == "first_of":
        return "`first_of` ended too soon. The losers must have cleaned up first."
    if isinstance(first.gives, type):
        return "A failure is an ending too: stop the others, then raise it."
    if expected == "first_of":
        return "Return the result of the one that ended first, as soon as you can."
    return (
        "The others ran on after the first had ended. Waiting for each in turn cannot "
        "tell you which ends first: the winner itself must stop the rest."
    )


FIRST_OF = Exercise(
    "first_of",
    code=CODE,
    given={"coro": coro},
    cases={
        "`a` alone, which takes 2 s": ([Work(2, "A")], None),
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
        "`a` and `b`, of 5 and 6 s, and a caller that is killed after 1 s": (
            [Work(5, "A"), Work(6, "B")],
            1,
        ),
        "`a` and `b`, which take 0.93 and 0.3719 s": (
            [Work(0.93, "A"), Work(0.3719, "B")],
            None,
        ),
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "`coro.gather` already stops the others, waits for their clean-up and passes "
        "on a kill. But what makes it stop early?",
        "It stops when one of its tasks fails or is killed. So wrap each coroutine in "
        "a generator that keeps the result and then raises, and gather the wrappers.",
        "A wrapper that raises `coro.Cancelled` ends as killed. `gather` then raises "
        "`coro.TaskKilled`, as `wait` would.",
    ],
    why="""
    `gather` stops at the first task that does not return, so the winner keeps its
    result and cancels itself. `gather` kills the losers, waits while they clean up and
    raises `TaskKilled`. A real error, or a kill of the caller, travels on.

    An exception of your own would stop `gather` too. But it counts as a failure, so if
    the caller were killed before it heard, `run` would raise it.
    """,
)
