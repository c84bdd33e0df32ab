"""A test of arguments that waits for the first `next`."""

import ast
from collections.abc import Iterator
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say
from coro.course.checker.quoting import quote
from coro.course.lessons.lesson02.iterators import call_of_next


def probe(answer: Any, case: tuple[int, int], log: Log) -> None:
    first, last = case
    rendered: list[int] = []

    def render(number: int) -> str:
        rendered.append(number)
        return f"page {number}"

    try:
        pages = answer(first, last, render)
    except ValueError:
        log.require(
            first > last,
            say("The call should return an iterator, but it raised `ValueError`."),
        )
        return
    log.require(
        first <= last, say("The call should raise `ValueError`, but it returned.")
    )
    log.value(
        say("the list of pages rendered by the call itself"), rendered, tag="call"
    )
    log.require(
        isinstance(pages, Iterator),
        say(
            "The call should return an iterator, but it returned {value}.",
            value=quote(pages),
        ),
        tag="result",
    )
    for call in range(1, last - first + 3):
        log.call(call_of_next(call), next, pages, catch=StopIteration)
        log.value(
            say("the list of pages rendered by the end of call {number}", number=call),
            rendered,
        )


def diagnose(miss: Miss) -> str | None:
    source, (first, last) = miss.source, miss.case
    if miss.kind not in ("differs", "rule"):
        return None
    if first > last:
        if not (raises := source.find(ast.Raise)):
            return say("Nothing raises `ValueError` any more. It needs a `raise`.")
        if source.own(ast.Yield | ast.YieldFrom, holder := source.scope(raises[0])):
            return say(
                "The test is in `{name}`, which has a `yield`, so all of its body "
                "waits for the first `next`. The function with the test can have no "
                "`yield`.",
                name=holder.name,
            )
    if miss.expected_tag == "call":
        return say("It is no longer lazy. Each page must wait for its own `next`.")
    if miss.expected_tag == "result" and source.has(ast.Yield | ast.YieldFrom):
        return say("Do you call the function with the `yield`, and return the result?")
    if isinstance(miss.actual, Iterator):
        return say("You yield the whole generator as one value. Return it instead.")
    if StopIteration in (miss.expected, miss.actual) and not source.has("last + 1"):
        return say("Does your range go from `first` to `last`, with both of them?")
    return None


LATE_COMPLAINT = Exercise(
    "late_complaint",
    code="""
    def render_range(first, last, render):
        if first > last:
            raise ValueError("first must not come after last")

        def rendered():
            for number in range(first, last + 1):
                yield render(number)

        return rendered()
    """,
    stub="""
    def render_range(first, last, render):
        if first > last:
            raise ValueError("first must not come after last")
        for number in range(first, last + 1):
            yield render(number)
    """,
    cases={
        f"`render_range({first}, {last}, render)`": (first, last)
        for first, last in [(1, 1), (2, 4), (5, 2), (1, 0)]
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "How much of a generator function's body does calling it run?",
        "The test must be in an ordinary function, and the loop in a generator. An "
        "ordinary function can return a generator.",
    ],
    why="""
    With a `yield` in it, all of `render_range` waited for the first `next`, the test
    included. Now it is an ordinary function, which tests at once and then returns a
    generator. The `yield` belongs to the inner function alone. A generator expression
    would work too.
    """,
)
