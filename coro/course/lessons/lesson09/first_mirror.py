"""Calling a generator on a trampoline, and catching its error."""

import ast
import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons import clues
from coro.course.lessons.basics import as_generator, run_to_end
from coro.course.lessons.lesson09.built import retval, trampoline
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

    task = trampoline(as_generator(answer(fetch, list(mirrors)), log))
    errors = (OSError, ValueError)
    log.call("`first_mirror`", lambda: run_to_end(task, "ok")[1], catch=errors)
    log.value(say("the list of mirrors tried"), tried)


def diagnose(miss: Miss) -> str | None:
    if miss.kind != "differs":
        return None
    if inspect.isgenerator(miss.actual):
        return say(
            "You returned a generator, and not its result. The result is the value of "
            "the `yield` that calls it, as in `result = yield generator`."
        )
    if miss.actual is ConnectionError and not miss.source.has(ast.Raise):
        if miss.source.has(ast.Try) and not miss.source.has(ast.Yield, ast.Try):
            return say("The error arrives at your `yield`, which is outside the `try`.")
        return clues.uncaught(miss, ConnectionError)
    if miss.expected in (ValueError, PermissionError):
        return clues.too_wide(miss, miss.expected)
    if miss.expected == "":
        return say("An empty text is a result too. Only an exception means failure.")
    tried, wanted = miss.actual_all[-1], miss.expected_all[-1]
    for line in miss.source.find("_ = yield fetch(_)"):
        if node := clues.first(miss, f"yield {ast.unparse(line.targets[0])}"):
            return say(
                "{piece} goes to the scheduler, and not to your caller. For a result, "
                "use `return`.",
                piece=clues.at(node),
            )
    if tried == wanted:
        return clues.dropped(miss, "fetch(...)", f"{miss.answer.__name__}(...)")
    if len(tried) < len(wanted):
        return clues.leaves_after_an_error(miss)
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
