"""A test of arguments that waits for the first `next`."""

import ast
import inspect
from collections.abc import Iterator
from typing import Any

from coro.course.authoring import Exercise, Log, Miss


def probe(answer: Any, case: tuple[int, int], log: Log) -> None:
    first, last = case
    rendered: list[int] = []

    def render(number: int) -> str:
        rendered.append(number)
        return f"page {number}"

    try:
        pages = answer(first, last, render)
    except ValueError:
        log.event("the call raised `ValueError`")
        return
    log.event("the call returned")
    log.value("the list of pages rendered by the call itself", rendered, tag="rendered")
    log.require(isinstance(pages, Iterator), "The call should return an iterator.")
    for call in range(1, last - first + 3):
        log.call(f"call {call} of `next`", next, pages, catch=StopIteration)
        log.value(
            f"the list of pages rendered by the end of call {call}",
            rendered,
            tag="rendered",
        )


def describe(miss: Miss) -> str | None:
    if miss.index or miss.kind != "differs":
        return None
    if miss.case[0] > miss.case[1]:
        return "The call should raise `ValueError`, but it returned."
    return "The call should return an iterator, but it raised `ValueError`."


def diagnose(miss: Miss) -> str | None:
    source, (first, last) = miss.source, miss.case
    if miss.expected_tag == "rendered" and miss.index == 1 and miss.kind == "differs":
        return "It is no longer lazy. Each page must wait for its own `next`."
    if inspect.isgeneratorfunction(miss.answer) and source.has(ast.Raise):
        return (
            "The test has to run in the call. A `yield` anywhere in a function delays "
            "all of its body, so the function with the test can have none."
        )
    if miss.kind == "rule":
        if not source.has(ast.Yield | ast.YieldFrom | ast.GeneratorExp):
            return "Nothing here makes a generator. The loop still needs its `yield`."
        result = miss.answer(first, last, str)
        if inspect.isgeneratorfunction(result):
            return "You return the function itself. Call it, and return the result."
        outer = source.function(miss.answer.__name__)
        if not any(isinstance(line, ast.Return) for line in outer.body):
            return (
                f"`{outer.name}` itself has no `return` at its end. It must return the "
                "generator."
            )
        return "Does `render_range` itself reach a `return` that gives the generator?"
    if miss.kind != "differs":
        return None
    if first > last:
        if source.has("return ValueError(...)"):
            return "You return the `ValueError` as a value. It has to be raised."
        if not source.has(ast.Raise):
            return (
                "Nothing raises `ValueError` any more. Keep the test and its `raise`."
            )
        for function in source.find(ast.FunctionDef):
            inner = function.name != miss.answer.__name__
            if (
                inner
                and source.has(ast.Raise, function)
                and source.has(ast.Yield, function)
            ):
                return (
                    f"The test is in the generator `{function.name}`, so it still "
                    "waits "
                    "for the first `next`. Move it to the ordinary function."
                )
        return "`first` is greater than `last` here. Why does the call not raise?"
    if miss.index == 0:
        return "That range is allowed. Refuse only a `first` greater than `last`."
    if miss.actual is StopIteration:
        return "It ends too soon. Does your range go from `first` to `last`, with both?"
    if miss.expected is StopIteration:
        return "It gives a page too many. Where does your range end?"
    if miss.expected_tag == "rendered":
        return "Each `next` must call `render` once, for its own page only."
    if not isinstance(miss.actual, str):
        return "Each value must be what `render(number)` returns. What do you yield?"
    return "That is the wrong page. Which number does `render` get in each round?"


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
    describe=describe,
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
