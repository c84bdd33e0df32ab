"""The mistakes that any subclass of `Task` can make in its `step`."""

import ast

from coro.course.authoring import Miss


def diagnose_step(miss: Miss) -> str | None:
    source = miss.source
    if isinstance(miss.error, StopIteration):
        if source.has(ast.Try) and not source.mentions("StopIteration"):
            return "A coroutine ends with `StopIteration`, which you do not catch."
        return (
            "Any step can be the last, so that line can raise `StopIteration`. It must "
            "be inside a `try` that catches it."
        )
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "done":
        if miss.actual:
            return "`done` is true too soon. Set it only when the coroutine returns."
        return "The coroutine has returned. Does this way of ending set `self.done`?"
    if miss.expected_tag == "result":
        return (
            "When the coroutine returns, `self.result` must get the exception's "
            "`.value`, and keep it. Follow this step to its end: what is set last?"
        )
    dropped = [each.value for each in source.find(ast.Expr)]
    for call in ("_.send(_)", "_.throw(_)", "super().step()"):
        for node in source.find(call):
            if node in dropped and miss.how == "gives":
                return (
                    f"Line {node.lineno} resumes the coroutine, but drops what it "
                    "yields. `step` must return that."
                )
    if miss.actual is None and any(each in dropped for each in source.find("next(_)")):
        return "`next` resumes the coroutine too. Does `step` return what it yields?"
    if miss.expected is None and miss.actual in ("the end", "gave up"):
        return "The last step returns `None`. The result goes only into `self.result`."
    return None
