"""Calling a generator on a trampoline, and catching its error."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson09.built import is_retval, retval
from coro.course.lessons.lesson09.on_a_trampoline import BOXED, run
from coro.requests import Steps


def probe(answer: Any, mirrors: dict[str, Any], log: Log) -> None:
    tried = []

    def fetch(mirror: str) -> Steps:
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
    if miss.kind != "differs":
        return None
    if is_retval(miss.actual):
        return BOXED
    if inspect.isgenerator(miss.actual):
        return "`fetch(mirror)` only builds a generator. To call it, yield it."
    if miss.actual is ConnectionError:
        return "The callee's exception arrives at your `yield`. Put that in a `try`."
    if miss.expected in (ValueError, PermissionError):
        return "Catch only `ConnectionError`. Any other error belongs to your caller."
    if miss.expected == "":
        return "An empty text is a result too. Only an exception means failure."
    if miss.index or miss.actual is not None:
        return "Answer as soon as one mirror works, and with `None` if none does."
    return "The callee's result is the value of your `yield`. Pass it on as your own."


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
    exception there, so `try`, `continue` and `return` all work as usual.
    """,
)
