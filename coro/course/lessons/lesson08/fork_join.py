"""A task that uses `Fork` and `Wait`."""

import ast
import inspect
from typing import Any

from coro.course.authoring import Exercise, Log, Miss
from coro.course.lessons.lesson08.built import GIVEN, Scheduler, Task
from coro.requests import Steps


def probe(answer: Any, lengths: dict[str | None, int], log: Log) -> None:
    def child(name: str | None, yields: int) -> Steps:
        for _ in range(yields):
            yield
        return name

    children = [child(name, n) for name, n in lengths.items()]
    generator = answer(list(children))
    log.require(
        inspect.isgenerator(generator),
        "A system call does nothing until it is yielded, and `fork_join` has no yield.",
    )
    scheduler = Scheduler()
    parent = scheduler.spawn(generator)
    forked: dict[int, Task] = {}
    turns = 0
    while scheduler.ready:
        turns += scheduler.ready[0] is parent
        scheduler.step()
        forked |= {id: t for id, t in scheduler.tasks.items() if t is not parent}
        log.require(
            not scheduler.blocked or len(forked) >= len(children),
            "`fork_join` waited before it had forked every child, so the children "
            "run one after another. Fork them all first.",
        )
    log.require(
        [task.coroutine for task in forked.values()] == children,
        "Each generator should become a child, in order, by `yield Fork(...)`.",
    )
    log.value("the result", parent.result)
    # A fork and a wait for each child, with room for a needless yield beside each.
    log.require(
        turns <= 4 * len(children) + 2,
        f"`fork_join` took {turns} turns, so it is polling. Let `Wait` block it.",
    )


def diagnose(miss: Miss) -> str | None:
    source, error = miss.source, miss.error
    if miss.kind == "raised" and source.has("coro._"):
        return "`coro`'s calls need `coro`'s scheduler. Use your own `Fork` and `Wait`."
    for name in ("Fork", "Wait"):
        calls = source.find(f"{name}(...)")
        if calls and not source.has(f"{name}(...)", ast.Yield):
            return f"`{name}(...)` only asks. Yield it, and the scheduler answers."
    if "'generator' object is not callable" in str(error):
        return "The list holds generators already, so do not call them."
    if isinstance(error, AttributeError) and error.name == "done":
        return (
            "`Wait` takes the child's `Task`, which is the answer to `Fork`. Yours got "
            f"a value of type `{type(error.obj).__name__}`."
        )
    if isinstance(error, AttributeError) and error.name == "send":
        return "`Fork` takes one generator of the list. What do you give it?"
    if isinstance(error, AttributeError) and isinstance(error.obj, str):
        return "The answer to `Wait` is the child's result itself."
    if miss.kind != "differs":
        return None
    if not isinstance(miss.actual, list):
        return "The task's result must be the list. What does your generator return?"
    if not source.has("Wait(...)"):
        return "A child has no result until it has ended. Use `Wait` for each one."
    if any(each not in miss.expected for each in miss.actual):
        return (
            "The list must hold results. A child's result is the answer to "
            "`yield Wait(child)`: is that what you put in the list?"
        )
    if miss.actual == [each for each in miss.expected if each is not None]:
        return "`None` is a result too."
    if len(miss.actual) < len(miss.expected):
        return (
            "Results are missing. Is each child kept, and is each result added to the "
            "same list, inside the loop?"
        )
    if len(set(miss.actual)) < len(miss.actual):
        return "One result is there twice. Does each round wait for its own child?"
    return "The results are right, but they must be in the order of the list."


FORK_JOIN = Exercise(
    "fork_join",
    code="""
    def fork_join(coroutines):
        children = []
        for coroutine in coroutines:
            children.append((yield Fork(coroutine)))
        results = []
        for child in children:
            results.append((yield Wait(child)))
        return results
    """,
    given=GIVEN,
    cases={
        "one child, which yields 3 times and returns `'a'`": {"a": 3},
        "an empty list": {},
        "children `'a'` and `'b'`, which yield 4 times and once": {"a": 4, "b": 1},
        "children `'a'` to `'d'`, which yield 0, 40, 2 and 9 times": {
            "a": 0,
            "b": 40,
            "c": 2,
            "d": 9,
        },
        "children that return `'z'` and `'a'`": {"z": 2, "a": 1},
        "children that return `None` and `'a'`": {None: 2, "a": 1},
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Write two loops, one after the other. A `yield` is not allowed inside a list "
        "comprehension.",
        "`child = yield Fork(coroutine)` gives a `Task` to keep. Later, "
        "`yield Wait(child)` gives its result.",
    ],
    why="""
    All the children are in the queue before the parent first blocks, so they take turns
    with each other. Waiting in list order loses nothing: while the parent waits for a
    slow child the others run on, and `Wait` answers at once for one that has ended.
    """,
)
