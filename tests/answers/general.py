"""Slips that `check` names in any exercise, and that no lesson's own answers make."""

import warnings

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
slip("back_off", "    questions = 1\n", "", "no line above it")
slip("round_robin", "from collections import deque", "", "Run the cell that imports")
slip("back_off", "min(", "math.fmin(", "`import math`")
slip("finish", "task.result", "answer", None)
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

slip("take_turns", "item, number)", '"{item} {number}")', "has no `f` before it")
slip("countdown", "self.remaining -= 1", "--self.remaining", "no `++` or `--`")
slip("throwing_task", "__init__(id", "__init__(self, id", "Leave `self` out")
slip("settle", "coro.TaskKilled", "TaskKilled", "is in the module `coro`")
slip("finish_first", "(coroutine)\n", "(coroutine())\n", "is a coroutine already")
slip("printer_pool", "def give_back", "async def give_back", "a plain `def`")
with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
    slip("try_last_mug", "assert len(stock) == 1", "assert (stock, 1)", "always true")
slip(
    "try_mirrors",
    "(TimeoutError, ConnectionError)",
    "TimeoutError | ConnectionError",
    "or a tuple of them",
)
slip(
    "express_lane",
    "deque()\n        self.ordinary",
    "self.ordinary",
    "one object with two names",
)
slip(
    "fork_join",
    "children.append((yield Fork(coroutine)))",
    "child = yield Fork(coroutine)\n    children.append(child)",
    "is outside that block",
)
slip(
    "borrowed",
    "self.connection = await",
    "connection = await",
    "self.connection",
    "connection",
    "self.connection",
    "connection",
    "is a variable of `__aenter__` alone",
)
slip(
    "try_mirrors",
    "async with asyncio.timeout(seconds):\n    ",
    "await asyncio.timeout(seconds)\n",
    "needs `async with`",
)
slip("find_file", "return name", "await lines.aclose", "has no brackets after it")
slip(
    "lost_records",
    "    try:",
    "    def flush():\n        save(batch)\n        batch = []\n\n    try:",
    "save(batch)\n                batch = []",
    "flush()",
    "`nonlocal batch`",
)
# Each of these is only near another name, which is not the one that was meant.
slip("selector_loop", "data=future", "data=note", None)
slip("printer_pool", "future.result()", "printer", None)
