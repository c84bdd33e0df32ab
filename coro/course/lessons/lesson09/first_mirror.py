"""Calling a generator on a trampoline, and catching its error."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons import clues, task_slips
from coro.course.lessons.lesson09.built import retval
from coro.course.lessons.lesson09.on_a_trampoline import lost_result, run
from coro.requests import Steps


def probe(answer: Any, mirrors: dict[str, Any], log: Log) -> None:
    tried = []

    def fetch(mirror: str) -> Steps:
        log.require(
            mirror in list(mirrors),
            say("`fetch` takes one mirror, but it got {value}.", value=quote(mirror)),
        )
        tried.append(mirror)
        log.require(
            (yield "request") == "ok",
            say(
                "`fetch` made a system call and got no answer. Do not loop over it: "
                "yield the generator, and the trampoline will run it."
            ),
        )
        if isinstance(mirrors[mirror], type):
            raise mirrors[mirror](mirror)
        return mirrors[mirror]

    generator, errors = answer(fetch, list(mirrors)), (OSError, ValueError)
    log.call("`first_mirror`", lambda: run(generator, log)[1], catch=errors)
    log.value(say("the list of mirrors tried"), tried)


def diagnose(miss: Miss) -> str | None:
    if told := lost_result(miss):
        return told
    if inspect.isgenerator(miss.actual) or miss.source.has("yield fetch"):
        return say("`fetch(mirror)` builds a generator. To call it, yield it.")
    if miss.kind != "differs":
        return None
    if miss.actual is ConnectionError:
        return task_slips.escaped(miss, ConnectionError)
    if miss.expected in (ValueError, PermissionError):
        return clues.too_wide(miss, miss.expected)
    if miss.expected == "":
        return say("An empty text is a result too. Only an exception means failure.")
    tried, wanted = miss.actual_all[-1], miss.expected_all[-1]
    if tried == wanted:
        return clues.dropped(miss, "fetch(...)") or say(
            "The right mirrors were tried. Do you return the text that your `yield` "
            "gives, or `None` if no mirror works?"
        )
    if tried and tried == wanted[: len(tried)]:
        return clues.leaves_after_an_error(miss) or say(
            "Your code stopped after `{mirror!r}`, which was down. What ends the loop "
            "before the next mirror?",
            mirror=tried[-1],
        )
    if isinstance(miss.expected, str) and wanted == tried[: len(wanted)]:
        return say(
            "`{mirror!r}` worked, but your code tried another. Do you return as soon "
            "as you have a text?",
            mirror=wanted[-1],
        )
    return None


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
