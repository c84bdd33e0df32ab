"""Running an answer on asyncio in simulated time, and the slips that any can have."""

import ast
import asyncio
import inspect
import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from coro import Deadlock
from coro.course.authoring import Log, Miss, say
from coro.course.lessons import clues, task_slips
from coro.course.simulation import Endless, now, simulate

# A program that goes round in circles is stopped long before the check's own limits.
MOST_ROUNDS = 2_000
# The exceptions that cases cause on purpose. Any other is shown with its traceback.
PLANNED = (ConnectionError, TimeoutError, PermissionError, asyncio.CancelledError)
# An error that takes a coroutine for its result. To call one is another mistake.
_AS_A_RESULT = "['<]coroutine(?!' object is not callable)"


class Ending(NamedTuple):
    """How a call ended, and how things stood at that very moment."""

    result: Any
    error: BaseException | None
    time: float
    seen: Any

    def outcome(self) -> Any:
        """Give the result, or raise the error without the groups around it."""
        error = self.error
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if error is not None:
            raise error
        return self.result

    def log_outcome(self, log: Log, what: str = "") -> None:
        hangs = say("The run hangs: every task waits, and nothing is left to wake one.")
        log.require(not isinstance(self.error, Deadlock), hangs, tag="hangs")
        endless = say("The run took thousands of steps, and had not ended.")
        log.require(not isinstance(self.error, Endless), endless, tag="endless")
        log.call(what or say("the call"), self.outcome, catch=PLANNED, tag="call")


def run(
    call: Callable[[], Any],
    cancel_at: float | None = None,
    look: Callable[[], Any] = lambda: None,
) -> Ending:
    """Await `call()` as the main task. What `look()` then gives is kept as `seen`."""

    async def main() -> Ending:
        result, error = None, None
        if cancel_at is not None and (task := asyncio.current_task()):
            asyncio.get_running_loop().call_at(cancel_at, task.cancel)
        try:
            result = await call()
        except (Exception, asyncio.CancelledError, BaseExceptionGroup) as raised:
            error = raised
        return Ending(result, error, now(), look())

    try:
        return simulate(main(), max_rounds=MOST_ROUNDS)
    except (Deadlock, Endless) as error:
        return Ending(None, error, math.inf, None)


def asyncio_slip(miss: Miss) -> str | None:
    """Name a mistake that has nothing to do with the exercise's own subject."""
    return _wrong_keyword(miss) or _wrong_call(miss) or _wrong_object(miss)


def not_awaitable(function: Any, name: str) -> str | None:
    """A function that is awaited is no plain `async def`, or is missing."""
    if inspect.isasyncgenfunction(function):
        return say(
            "A `yield` makes `{name}` an async generator, which cannot be awaited. "
            "Wait with `await`, and give the result with `return`.",
            name=name,
        )
    # A decorator such as `asynccontextmanager` makes a plain function on purpose.
    if inspect.iscoroutinefunction(function) or hasattr(function, "__wrapped__"):
        return None
    return say("`{name}` is awaited, so write it with `async def`.", name=name)


def _wrong_keyword(miss: Miss) -> str | None:
    answer, text = miss.answer, str(miss.error)
    if inspect.isfunction(answer) and (told := not_awaitable(answer, answer.__name__)):
        return told
    if miss.forgotten or "Task got bad yield" in text:
        return say(
            "This runs on asyncio, where `coro`'s calls do not work. Use asyncio's."
        )
    if re.search(r"(Timeout|TaskGroup|Lock|aclosing)' .* the context manager", text):
        return say("That block may have to wait, so it needs `async with`, not `with`.")
    is_a_call = isinstance(miss.source.raised_at(miss.error), ast.Call)
    if "'async_generator' object is not iterable" in text and not is_a_call:
        return say("A loop over an async generator needs `async for`, not `for`.")
    return None


def _wrong_call(miss: Miss) -> str | None:
    """One of asyncio's functions has refused its arguments."""
    error, node = miss.error, miss.source.raised_at(miss.error)
    call = node.value if isinstance(node, ast.Await) else node
    if not isinstance(call, ast.Call):
        return None
    name = ast.unparse(call.func).rpartition(".")[2]
    if name == "create_task" and re.search(
        "TaskGroup.* (finished|entered)", str(error)
    ):
        return say(
            "{call} is outside the group's `async with` block. A group takes new tasks "
            "only inside it.",
            call=clues.at(call),
        )
    if name == "wait" and "Tasks/Futures is empty" in str(error):
        return say("`asyncio.wait` needs at least one task, and here there is none.")
    if name == "wait" and isinstance(error, TypeError | AttributeError) and call.args:
        return say(
            "`asyncio.wait` needs a list of tasks, even for one task. A coroutine is "
            "not a task. Any other argument needs its name, as in `timeout=5`."
        )
    if not isinstance(error, TypeError):
        return None
    if name == "wait_for" and re.match(r"wait_for\(|'<=' .* 'coroutine'", str(error)):
        return say("`wait_for` takes the coroutine first, and then the seconds.")
    # At an `await`, the error comes from the work itself, and not from the call.
    if call is not node:
        return None
    if name == "create_task" and "got <Task" not in str(error):
        return say(
            "`create_task` takes one coroutine. Call the function with its arguments, "
            "and with no `await`: `create_task(function(argument))`."
        )
    if name == "timeout":
        return say(
            "`asyncio.timeout` takes only the seconds. The work goes inside its block: "
            "`async with asyncio.timeout(seconds):`."
        )
    return clues.gathers_a_list(miss) if name == "gather" else None


def _wrong_object(miss: Miss) -> str | None:
    """A coroutine, its task and its result are taken for one another."""
    error, source = miss.error, miss.source
    if isinstance(error, asyncio.InvalidStateError):
        if source.mentions("TaskGroup") and source.has("asyncio.create_task(...)"):
            return say(
                "That task had not ended yet. A group waits only for the tasks of its "
                "own `create_task`, and not for those of `asyncio.create_task`."
            )
        return say("`result()` does not wait, and that task had not ended yet.")
    if isinstance(error, asyncio.QueueEmpty):
        return say("The queue was empty. To wait for an item, `await` its `get()`.")
    if "task_done() called too many times" in str(error):
        return clues.not_waited_for(miss, "_.get()", "await") or say(
            "`task_done` ran more often than `get`. Can one item reach it twice? Can "
            "it run when `get` gave no item, as after a cancellation?"
        )
    if "cannot reuse already awaited" in str(error) or "being awaited" in str(error):
        return say(
            "A coroutine can be awaited only once. A task can be awaited many times."
        )
    values = miss.actual.values() if isinstance(miss.actual, dict) else miss.actual
    held = list(values) if isinstance(miss.actual, dict | list | tuple) else [values]
    if any(map(asyncio.isfuture, held)) or "<Task>" in held or "<Future>" in held:
        return say("You give back a task. The caller wants that task's result.")
    if isinstance(error, TypeError) and re.search("['.]Task'", str(error)):
        return say("That line uses a task as if it were its result. `await` the task.")
    if isinstance(error, AttributeError):
        held.append(error.obj)
        if hasattr(asyncio.Task, error.name or "") and inspect.iscoroutine(error.obj):
            return say(
                "That is a coroutine, and not a task. `create_task` makes a task of it."
            )
    unawaited = any("never awaited" in text for text in miss.warnings)
    if (
        any(map(inspect.iscoroutine, held))
        or "<coroutine>" in held
        or (isinstance(error, TypeError) and re.search(_AS_A_RESULT, str(error)))
        or (unawaited and error is None)
    ):
        return say("A coroutine was made and never ran. Which call has no `await`?")
    return None


def wrong_ending(miss: Miss) -> str | None:
    """For `Ending.log_outcome`: an exception is lost, or a cancellation is made up."""
    if miss.expected_tag != "call" or miss.kind != "differs":
        return None
    if miss.actual is asyncio.CancelledError:
        return say(
            "Nobody cancelled your function. Do you ask a cancelled task for its "
            "result, with `result()`, `await` or `gather`? That raises "
            "`CancelledError`, but `asyncio.wait` does not."
        )
    if miss.how == "raises" or miss.expected not in PLANNED:
        return None
    return task_slips.swallowed(miss, miss.expected)


def wrong_order(miss: Miss) -> str | None:
    """For `Ending.log_outcome`: the results are all there, but not as `names` are."""
    lists = miss.actual, miss.expected
    if miss.kind != "differs" or not all(isinstance(each, list) for each in lists):
        return None
    if sorted(miss.actual, key=str) != sorted(miss.expected):
        return None
    return say(
        "The results must keep the order of `names`. Tasks may end in another order, "
        "and a set, such as `asyncio.wait` gives, has none."
    )


def never_blocks(miss: Miss) -> str | None:
    return task_slips.POLLS if "endless" in (miss.kind, miss.expected_tag) else None


def plain(value: object) -> str | None:
    """A text as it is, and anything else by its class, to be the same in every run."""
    return value if isinstance(value, str | None) else f"<{type(value).__name__}>"
