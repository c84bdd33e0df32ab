"""The `yield` at the bottom of every `await`."""

from typing import Any

from coro.course.authoring import Exercise, Log, Miss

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
    log.step("the first `send(None)`", coroutine.send, None)
    for reply in replies.values():
        if reply is KeyError:
            log.step("`throw(KeyError())`", coroutine.throw, reply(), catch=reply)
        else:
            log.step(f"`send({reply!r})`", coroutine.send, reply)


def diagnose(miss: Miss) -> str | None:
    if not hasattr(miss.answer, "__await__"):
        return "`await x` calls `x.__await__()`, and your class has no such method."
    if isinstance(miss.error, TypeError) and "__await__" in str(miss.error):
        return "`__await__` must be a plain `def` with a `yield` in it, and no `async`."
    if miss.kind != "differs":
        return None
    if len(miss.case) > 1:
        return "Each `Ask` has its own question. Keep it on `self`."
    if miss.index == 0:
        return "The driver sees just what `__await__` yields. Yield the question."
    if miss.how == "yields":
        return "A second `yield` goes to the driver again. Use `return` for the answer."
    if miss.expected is KeyError:
        return "An exception from the driver must pass through. Do not catch it."
    return "`await` gives what `__await__` returns. Return what your `yield` received."


ASK = Exercise(
    "ask",
    code=CODE,
    cases={
        "a coroutine that returns `[await Ask('name?')]`": {"name?": "Ada"},
        "the same, and the driver throws": {"name?": KeyError},
        "a coroutine that returns `[await Ask(42)]`": {42: "yes"},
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
        "Three things travel: what you yield goes to the driver, what the driver sends "
        "is the value of your `yield`, and what you return is what `await` gives.",
    ],
    why="""
    `await Ask(question)` does `yield from Ask(question).__await__()`. The question goes
    out through every coroutine on the stack, the driver's answer comes back to the same
    `yield`, and `return` makes it the value of the `await`. This is how `coro`'s system
    calls work after `await`, and asyncio's futures are much the same.
    """,
)
