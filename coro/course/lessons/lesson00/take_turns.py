"""A first exercise, to learn how `check` works."""

import ast
from collections import deque
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say


def probe(answer: Any, case: tuple[int, int], log: Log) -> None:
    ready = deque(
        [("cup", answer("cup", case[0])), ("plate", answer("plate", case[1]))]
    )
    while ready:
        item, task = ready.popleft()
        for _ in task:
            log.event(say("the `{item}` task gave up its turn", item=item), tag=item)
            ready.append((item, task))
            break


def diagnose(miss: Miss) -> str | None:
    if miss.error or miss.kind == "endless":
        return None
    # A pause has a tag in the log, and a printed line has none.
    if not miss.source.has("print(...)"):
        return say("Nothing is printed. Keep the `print`, and put `yield` after it.")
    if miss.expected_tag and len(miss.source.find("print(...)")) == 1:
        return say(
            "It must pause after each line that it prints. Is `yield` inside the loop, "
            "indented as far as the `print`?"
        )
    if miss.actual_tag and miss.index and len(miss.source.find(ast.Yield)) > 1:
        return say("It pauses once too often. Keep only one `yield`, inside the loop.")
    if miss.index == 0 and miss.actual_tag and not all(miss.actual_tags):
        return say(
            "It pauses before it has washed anything. Are both lines inside the loop, "
            "with `print` first and `yield` after it?"
        )
    return None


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
        say('`wash("cup", {a})` and `wash("plate", {b})`', a=a, b=b): (a, b)
        for a, b in [(1, 1), (2, 2), (3, 0), (2, 5)]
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
