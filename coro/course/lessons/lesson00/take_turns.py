"""A first exercise, to learn how `check` works."""

import ast
import inspect
from collections import deque
from typing import Any

from coro.course.authoring import Exercise, Log, Loop, Miss


def probe(answer: Any, case: tuple[int, int], log: Log) -> None:
    ready = deque(
        [("cup", answer("cup", case[0])), ("plate", answer("plate", case[1]))]
    )
    while ready:
        item, task = ready.popleft()
        for _ in task:
            log.event(f"the `{item}` task gave up its turn", tag=item)
            ready.append((item, task))
            break


def diagnose(miss: Miss) -> str | None:
    source = miss.source
    if not inspect.isgeneratorfunction(miss.answer):
        return "Without a `yield`, `wash` is an ordinary function and cannot pause."
    if miss.kind == "raised":
        return None
    prints, yields = source.find("print(...)", Loop), source.find(ast.Yield, Loop)
    if not source.has("print(...)"):
        return "Nothing is printed. Keep the `print`, and put `yield` after it."
    if not prints:
        return "The `print` must be inside the loop, so that it runs for each item."
    if not yields:
        return "No `yield` is inside the loop. Indent it as far as the `print`."
    if yields[0].lineno < prints[0].lineno:
        return "It pauses before it has washed anything. Put `yield` after `print`."
    if miss.actual_tag and len(source.find(ast.Yield)) > 1:
        return "It pauses once too often. Keep only one `yield`, inside the loop."
    if source.has(ast.Yield, ast.If):
        return "The `yield` is under an `if`, but the task must pause after every item."
    if source.has(ast.Return | ast.Break, Loop):
        return "A `return` or a `break` ends the loop. Does every item get washed?"
    if source.has("print(item, number)") and source.has(ast.For):
        return "The numbers must go from 1 to `count`. Which does your loop give?"
    return "Each step must print the item and its number, once. What does yours print?"


TAKE_TURNS = Exercise(
    "take_turns",
    code="""
    def wash(item, count):
        for number in range(1, count + 1):
            print(item, number)
            yield
    """,
    stub="""
    def wash(item, count):
        for number in range(1, count + 1):
            print(item, number)
        yield
    """,
    cases={
        f'`wash("cup", {cups})` and `wash("plate", {plates})`': (cups, plates)
        for cups, plates in [(1, 1), (2, 2), (3, 0), (2, 5)]
    },
    prints=True,
    probe=probe,
    diagnose=diagnose,
    hints=[
        "A task gives up its turn each time it reaches `yield`. How often is that now?",
        "Compare `wash` with `cook` at the top of the lesson. Look at the indentation.",
    ],
    why="""
    Inside the loop, `yield` is reached once for each item. The task pauses there, the
    other task runs a step, and then the loop goes on from the `number` that it had.
    """,
)
