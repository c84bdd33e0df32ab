"""The mistakes that any subclass of `Task` can make in its `step`."""

from coro.course.authoring import Miss, say
from coro.course.lessons import clues


def diagnose_step(miss: Miss) -> str | None:
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "done":
        return say(
            "Do you set `self.done` to `True` whenever the coroutine returns, and only "
            "then? Does each step resume it just once?"
        )
    if miss.expected_tag == "result":
        return say(
            "When the coroutine returns, `self.result` must get the exception's "
            "`.value`, and keep it. Follow this step to its end: what is set last?"
        )
    if miss.how != "gives":
        return None
    if miss.expected is None and miss.actual in ("the end", "gave up"):
        return say("The last step returns `None`. The result goes into `self.result`.")
    return clues.dropped(miss, "_.send(_)", "_.throw(_)", "super().step()", "next(_)")
