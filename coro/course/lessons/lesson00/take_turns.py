"""A first exercise, to learn how `check` works."""

import inspect
from collections import deque
from typing import Any

from coro.course.authoring import Exercise, Log, Miss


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


def describe(miss: Miss) -> str | None:
    if miss.kind != "differs" or not miss.expected_tag:
        return None
    before = miss.expected_all[miss.index - 1]
    expected = f"the `{miss.expected_tag}` task should have given up its turn"
    return f"After {before}, {expected}, but {miss.actual}."


def diagnose(miss: Miss) -> str | None:
    if not inspect.isgeneratorfunction(miss.answer):
        return "Without a `yield`, `wash` is an ordinary function and cannot pause."
    if miss.actual_tag:  # a pause has a tag, and a printed line has none
        if all(miss.actual_tags):
            return "Nothing is printed. Keep the `print`, and put `yield` after it."
        if miss.index == 0:
            return "It pauses before it has washed anything. Put `yield` after `print`."
        return "It pauses once too often. Keep one `yield`, inside the loop."
    if miss.expected_tag:
        return "It keeps its turn. Is `yield` indented, so that it is inside the loop?"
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
        f'`wash("cup", {cups})` and `wash("plate", {plates})`': (cups, plates)
        for cups, plates in [(1, 1), (2, 2), (3, 0), (2, 5)]
    },
    prints=True,
    probe=probe,
    describe=describe,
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
