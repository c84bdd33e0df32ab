"""The `yield` at the bottom of every `await`."""

import inspect
import re
from typing import Any

from coro.course.authoring import Exercise, Log, Miss, say

CODE = """
class Ask:
    def __init__(self, question):
        self.question = question

    def __await__(self):
        answer = yield self.question
        return answer
"""


def probe(answer: Any, replies: dict[object, Any], log: Log) -> None:
    async def interview() -> list[Any]:
        asks = [answer(question) for question in replies]
        return [await ask for ask in asks]

    coroutine = interview()
    log.step(say("the first `send(None)`"), coroutine.send, None)
    for reply in replies.values():
        if reply is KeyError:
            log.step("`throw(KeyError())`", coroutine.throw, reply(), catch=reply)
        else:
            log.step(f"`send({reply!r})`", coroutine.send, reply)


def diagnose(miss: Miss) -> str | None:
    method = getattr(miss.answer, "__await__", None)
    refused = re.search("__await__|'await'|be awaited|'send'", str(miss.error))
    if refused and not inspect.isgeneratorfunction(method):
        return say(
            "`await x` calls `x.__await__()`. That must be a plain `def`, with no "
            "`async`, and with a `yield` in it."
        )
    if miss.kind != "differs" or (len(miss.case) > 1 and miss.how == "yields"):
        return None
    if miss.index == 0:
        return say(
            "The driver sees just what `__await__` yields, and that should be the "
            "question itself. What is after your `yield`?"
        )
    if miss.how == "yields":
        return say(
            "A second `yield` goes to the driver again. Use `return` for the answer."
        )
    if miss.expected is KeyError:
        return say("An exception from the driver must pass through. Do not catch it.")
    return say(
        "`await` gives what `__await__` returns. Do you return the value that your "
        "`yield` received, unchanged?"
    )


ASK = Exercise(
    "ask",
    code=CODE,
    cases={
        "a coroutine that returns `[await Ask('name?')]`": {"name?": "Ada"},
        "the same, and the driver throws": {"name?": KeyError},
        "a coroutine that returns `[await Ask(0)]`": {0: "yes"},
        "three `Ask`s, made first and then awaited in turn": {
            "a": 0,
            "b": None,
            "c": 7,
        },
    },
    probe=probe,
    diagnose=diagnose,
    hints=[
        "Start from `Pause`. Its `__await__` is a generator, as in lesson 04.",
        "What you yield goes to the driver. What the driver sends is the value of "
        "your `yield`. What you return is what `await` gives.",
    ],
    why="""
    `await Ask(question)` does `yield from Ask(question).__await__()`. The question goes
    out through every coroutine on the stack. The driver's answer comes back to the same
    `yield`, and `return` makes it the value of the `await`. This is how `coro`'s system
    calls work after `await`, and asyncio works in much the same way.
    """,
)
