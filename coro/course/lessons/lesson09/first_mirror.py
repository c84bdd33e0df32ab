"""Calling a generator on a trampoline, and catching its error."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons import clues
from coro.course.lessons.lesson09.built import retval
from coro.course.lessons.lesson09.on_a_trampoline import lost_result, run
from coro.requests import Steps


def probe(answer: Any, mirrors: dict[str, Any], log: Log) -> None:
    tried = []

    def fetch(mirror: str) -> Steps:
        log.require(
            mirror in list(mirrors),
            f"`fetch` takes one of the mirrors, but you gave it `{mirror!r}`.",
        )
        tried.append(mirror)
        log.require(
            (yield "a system call") == "ok",
            "`fetch` made a system call and got no answer. Do not loop over it: yield "
            "the generator, and the trampoline will run it.",
        )
        if isinstance(mirrors[mirror], type):
            raise mirrors[mirror](mirror)
        return mirrors[mirror]

    generator = answer(fetch, list(mirrors))
    log.call("`first_mirror`", run, generator, log, [], catch=(OSError, ValueError))
    log.value("the list of mirrors tried", tried)


def diagnose(miss: Miss) -> str | None:
    if told := lost_result(miss):
        return told
    if node := clues.first(miss, "yield fetch"):
        return f"{clues.at(node)} yields the function. Call it: `yield fetch(mirror)`."
    if miss.kind != "differs":
        return None
    if inspect.isgenerator(miss.actual):
        return "`fetch(mirror)` only builds a generator. To call it, yield it."
    if miss.actual is ConnectionError:
        return (
            clues.uncaught(miss, ConnectionError)
            or clues.leaves_after_an_error(miss)
            or (
                "The `ConnectionError` came out of your function. It arrives at your "
                "`yield`. Is that line inside the `try`?"
            )
        )
    if miss.expected in (ValueError, PermissionError):
        return clues.too_wide(miss, miss.expected)
    if miss.actual is None and (told := clues.dropped(miss, "fetch(...)")):
        return told
    tried, wanted = miss.actual_all[-1], miss.expected_all[-1]
    if tried and len(tried) < len(wanted) and tried == wanted[: len(tried)]:
        return clues.leaves_after_an_error(miss) or (
            f"Your code stopped after `{tried[-1]!r}`, which was down. What ends "
            "the loop before the next mirror?"
        )
    if len(tried) > len(wanted) and tried[: len(wanted)] == wanted:
        if miss.expected == "":
            return "An empty text is a result too. Only an exception means failure."
        return (
            f"`{wanted[-1]!r}` worked, but your code went on to the next mirror. Does "
            "it return inside the loop?"
        )
    if tried != wanted:
        return (
            f"Your code tried the mirrors `{tried}`, and it should try `{wanted}`. "
            "Which mirror does each `fetch` get?"
        )
    if miss.actual in wanted:
        return "That is the name of the mirror. The result should be its text."
    if miss.expected is None:
        return "No mirror worked, so the result must be `None`."
    return (
        "The right mirror was fetched, but its text was not your result. What "
        "happens to the value of your `yield`?"
    )


FIRST_MIRROR = Exercise(
    "first_mirror",
    code="""
    def first_mirror(fetch, mirrors):
        for mirror in mirrors:
            try:
                text = yield fetch(mirror)
            except ConnectionError:
                continue
            return text
        return None
    """,
    given={"retval": retval},
    cases={
        "one mirror, which has `'hi'`": {"paris": "hi"},
        "no mirrors": {},
        "one mirror, which is down": {"paris": ConnectionError},
        "Paris is down; Tokyo has `'hi'`, Lima `'hola'`": {
            "paris": ConnectionError,
            "tokyo": "hi",
            "lima": "hola",
        },
        "Paris and Tokyo are down; Lima has `'hola'`": {
            "paris": ConnectionError,
            "tokyo": ConnectionError,
            "lima": "hola",
        },
        "Paris has `''`, Tokyo `'hi'`": {"paris": "", "tokyo": "hi"},
        "Paris raises `ValueError`; Tokyo works": {"paris": ValueError, "tokyo": "hi"},
        "Paris raises `PermissionError`; Tokyo works": {
            "paris": PermissionError,
            "tokyo": "hi",
        },
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Write it first as if `fetch` were an ordinary function.",
        "Now turn the call into `yield fetch(mirror)`. Its result and its exception "
        "both arrive at that `yield`.",
    ],
    why="""
    Apart from one `yield`, this is the function that you would write with no tasks at
    all. The trampoline sends the callee's result to that `yield`, or throws its
    exception there. So `try`, `continue` and `return` all work as usual.
    """,
)
