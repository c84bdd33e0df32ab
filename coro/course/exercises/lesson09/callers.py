"""Generators that call generators, to be run on a trampoline."""

import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.exercises.lesson09.built import is_retval, retval, trampoline
from coro.requests import Steps

BOXED = (
    "`return retval(x)` returns the box itself. Write `return x` or `yield retval(x)`."
)


def run(generator: Any, log: Log, turns: list[object]) -> Any:
    """Run to the end, and answer every yield with `"ok"`. Keeps what was yielded."""
    log.require(
        inspect.isgenerator(generator),
        "With no `yield` in it, your function is not a generator and can call none.",
    )
    outer = trampoline(generator)
    try:
        turns.append(next(outer))
        while True:
            turns.append(outer.send("ok"))
    except StopIteration as stop:
        return stop.value


def probe_mirrors(answer: Any, mirrors: dict[str, Any], log: Log) -> None:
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


def diagnose_mirrors(miss: Miss) -> str | None:
    if miss.kind != "differs":
        return None
    if is_retval(miss.actual):
        return BOXED
    if inspect.isgenerator(miss.actual):
        return "`fetch(mirror)` only builds a generator. To call it, yield it."
    if miss.actual is ConnectionError:
        return "The callee's exception arrives at your `yield`. Put that in a `try`."
    if miss.expected is ValueError:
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
    },
    probe=probe_mirrors,
    diagnose=diagnose_mirrors,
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


def probe_folder(answer: Any, case: Any, log: Log) -> None:
    folder = case
    if isinstance(case, int):  # built here, since it is too deep to be copied
        folder = [7]
        for _ in range(case - 1):
            folder = [folder]
    turns: list[object] = []
    log.value("the result", run(answer(folder), log, turns))
    log.value("the number of turns given up", len(turns))


def diagnose_folder(miss: Miss) -> str | None:
    if isinstance(miss.error, RecursionError):
        return (
            "Your generators run one another, on Python's own call stack. Yield the "
            "inner generator, and the trampoline keeps it in its list."
        )
    if "'generator'" in str(miss.error):
        return "`folder_size(item)` only builds a generator. To call it, yield it."
    if is_retval(miss.actual) or "'retval'" in str(miss.error):
        return BOXED
    if miss.kind != "differs":
        return None
    if miss.index:
        return "Use a bare `yield` once for each file. A call is not a turn."
    if miss.actual is None:
        return "End with `return total` or `yield retval(total)`."
    return "The size of an inner folder is the value of the `yield` that calls for it."


FOLDER_SIZE = Exercise(
    "folder_size",
    code="""
    def folder_size(folder):
        total = 0
        for item in folder:
            if isinstance(item, list):
                total += yield folder_size(item)
            else:
                total += item
                yield
        return total
    """,
    given={"retval": retval},
    cases={
        "`[5]`": [5],
        "`[]`": [],
        "`[1, [2]]`": [1, [2]],
        "`[1, [2, 3], [], [[4]]]`": [1, [2, 3], [], [[4]]],
        "`[[0, [8, 8]], 30]`": [[0, [8, 8]], 30],
        "a file of size 7, 5,000 folders deep": 5_000,
    },
    probe=probe_folder,
    diagnose=diagnose_folder,
    hints=[
        "Write the ordinary recursive function first. `isinstance(item, list)` tells a "
        "folder from a file.",
        "The recursive call becomes `yield folder_size(item)`, and the value of that "
        "`yield` is the inner folder's size.",
    ],
    why="""
    The two yields mean different things. The one with a generator is a call, which the
    trampoline keeps to itself. The bare one goes out to the scheduler, from any depth.
    No generator here ever runs another, so Python's call stack stays low while the
    trampoline's list grows to 5,000.
    """,
)
