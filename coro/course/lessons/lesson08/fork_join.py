"""A task that uses `Fork` and `Wait`."""

import ast
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.lessons.basics import as_generator
from coro.course.lessons.lesson06.step_order import noting
from coro.course.lessons.lesson08.built import GIVEN, Scheduler, Task


def probe(answer: Any, lengths: dict[Any, int], log: Log) -> None:
    children = [noting(name, n + 1) for name, n in lengths.items()]
    scheduler = Scheduler()
    parent = scheduler.spawn(as_generator(answer(list(children)), log))
    forked: dict[int, Task] = {}
    turns = 0
    while scheduler.ready:
        turns += scheduler.ready[0] is parent
        scheduler.step()
        forked |= {id: t for id, t in scheduler.tasks.items() if t is not parent}
        log.require(
            not scheduler.blocked or len(forked) >= len(children),
            say(
                "`fork_join` waited before it had forked every child, so the children "
                "run one after another. Fork them all first."
            ),
        )
    log.require(
        [task.coroutine for task in forked.values()] == children,
        say("Each generator should become a child, in order, by `yield Fork(...)`."),
    )
    log.value(say("the result"), parent.result)
    # A fork and a wait for each child, with room for a needless yield beside each.
    log.require(
        turns <= 4 * len(children) + 2,
        say("`fork_join` took {n} turns, so it is polling. Use `Wait`.", n=turns),
    )


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if miss.kind == "raised" and source.has("coro._"):
        return say(
            "`coro`'s calls need `coro`'s scheduler. Use your own `Fork` and `Wait`."
        )
    # A call may be kept in a variable or a list, and yielded from there.
    is_kept = any(isinstance(each.value, ast.Name) for each in source.find(ast.Yield))
    is_kept |= source.has(ast.YieldFrom)
    for call in ("Fork(...)", "Wait(...)"):
        if source.has(call) and not (is_kept or source.has(call, ast.Yield)):
            return say("`{call}` only asks. Yield it to get the answer.", call=call)
    match miss.error:
        case AttributeError(name="done") if not source.raised_at(miss.error):
            return say(
                "`Wait` takes the child's `Task`, which is the answer to `Fork`."
            )
    if miss.kind == "differs" and miss.actual == miss.expected[-1:] * len(miss.case):
        return say(
            "Every result is that of the last child. Does `Wait` get a different "
            "child in each round, or a variable left over from the first loop?"
        )
    return None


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
