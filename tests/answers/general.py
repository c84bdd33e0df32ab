"""Slips that `check` names in any exercise, and that no lesson's own answers make."""

from answers import slip, wrong

slip(
    "slow_downloads",
    "return [",
    "asyncio.wait(tasks)\n    return [",
    "await task",
    "task.result()",
    "makes a coroutine",
)


@wrong("walk_folder", "nothing ever runs it")
def does_not_run_its_helper(folder):
    names_in(folder)
    yield from ()


def names_in(folder):
    for item in folder:
        yield from names_in(item) if isinstance(item, list) else [item]


slip(
    "countdown",
    "    def __iter__(self):\n",
    "        def __iter__(self):\n    ",
    "indented too far",
)
slip(
    "settle",
    'return "failed", error',
    'pass\n    return "failed", error',
    "Python forgets",
)
slip("back_off", "    questions = 1\n", "", "its first value")
slip("round_robin", "from collections import deque", "", "Run the cell that imports")
slip("back_off", "min(", "math.fmin(", "`import math`")
slip("finish", "task.result", "answer", "Which name did you mean")
slip("round_robin", "ready.append", "ready.push", "is called `append`")
slip("finish", "task.result", "task.reslut", "Is one of the two misspelt")
slip(
    "borrowed",
    "self.connection = await",
    "connection = await",
    "return self.connection",
    "return connection",
    "nothing sets `self.connection`",
)
slip("borrowed", "pool.put(", "pool.put_nowait(", "Leave out the `await`")
slip(
    "crawl_in_turn",
    "start):\n    pages = {}",
    "start, pages={}):",
    "is made only once",
)
slip(
    "round_robin",
    "ready = deque",
    "ready: deque = deque",
    "popleft",
    "pop",
    "takes the last",
)
for first_value in ("best =-1", "best= -1"):
    slip(
        "high_score",
        "best = yield",
        f"{first_value}\n    best = max(best, (yield))",
        "however far below 0",
    )
