"""Downloads that take simulated time, may fail, and need a few turns to clean up."""

import ast
import asyncio
from typing import Any, NamedTuple

from coro.course.authoring import Log, Miss, say
from coro.course.lessons import clues, on_asyncio
from coro.course.simulation import now


class File(NamedTuple):
    seconds: float
    error: type[Exception] | None = None
    empty: bool = False


class Case(NamedTuple):
    files: dict[str, File]
    seconds: float | None = None  # the answer's third argument, if it has one
    cancel_at: float | None = None
    times: int = 1  # how often each name is given


class Server:
    """Runs an answer on a case, and keeps what it did with the downloads."""

    def __init__(self, answer: Any, case: Case) -> None:
        self.files = case.files
        self.starts: list[tuple[str, float]] = []
        self._tasks: dict[str, Any] = {}
        limit = [] if case.seconds is None else [case.seconds]
        self.ending = on_asyncio.run(
            lambda: answer(self.download, list(case.files) * case.times, *limit),
            case.cancel_at,
            lambda: {name: task.cancelling() for name, task in self._tasks.items()},
        )
        # For each download that is left: how often its task was asked to stop.
        self.busy: dict[str, int] = self.ending.seen

    async def download(self, name: str) -> str:
        if name not in [*self.files]:
            raise TypeError(f"download takes one of the names, but got {name!r}.")
        file = self.files[name]
        self.starts.append((name, start := now()))
        self._tasks[name] = asyncio.current_task()
        try:
            await asyncio.sleep(file.seconds)
        except asyncio.CancelledError:
            # The case promises this error, even to an answer that is quick to cancel.
            if file.error is PermissionError and now() == start + file.seconds:
                raise file.error(name) from None
            for _ in range(5):
                await asyncio.sleep(0)
            raise
        finally:
            self._tasks.pop(name, None)
        if file.error:
            raise file.error(name)
        return "" if file.empty else name.upper()


def probe(answer: Any, case: Case, log: Log) -> None:
    server = Server(answer, case)
    server.ending.log_outcome(log)
    log.value(
        say("the list of downloads and their starting times"), sorted(server.starts)
    )
    # No task says how soon an unexpected error must reach the caller.
    if not any(file.error is PermissionError for file in case.files.values()):
        log.value(say("the time at which it ends"), server.ending.time)
    log.value(
        say("the list of downloads that still run when it ends"),
        sorted(server.busy),
        tag="busy",
    )


def common_slip(miss: Miss, *, together: bool) -> str | None:
    """What all three exercises can meet. In two, the downloads start `together`."""
    if told := on_asyncio.asyncio_slip(miss) or on_asyncio.wrong_ending(miss):
        return told
    if miss.kind != "differs" or miss.case.times > 1:
        return None
    server = Server(miss.answer, miss.case)
    names = [name for name, _ in server.starts]
    if (
        together
        and len(names) > 1
        and names == [*server.files][-1:] * len(server.files)
    ):
        return say(
            "Every download got the last name. A task starts only after your loop has "
            "ended. Does it read the loop's variable? Pass the name as an argument."
        )
    each_once = len(set(names)) == len(names)
    if together and each_once and any(time for _, time in server.starts):
        return say(
            "A download started late, after a wait for something else. Make a task "
            "for every name before you wait for any."
        )
    if together and len(server.starts) < len(server.files):
        return None
    if miss.expected_tag == "busy":
        if all(server.busy.values()):
            return say(
                "The downloads were cancelled, but you did not wait for their clean-up."
            )
        return say(
            "A download is left behind as an orphan. It must be cancelled and also "
            "awaited, however your function ends. A group does both for the tasks of "
            "`group.create_task`."
        )
    if miss.expected_tag == "call" and any(f.empty for f in server.files.values()):
        return say("An empty text is a result too. Do you take it for a failure?")
    return None


def escaped(miss: Miss) -> str | None:
    """An error that the answer should handle has reached its caller."""
    if miss.actual not in (TimeoutError, ConnectionError):
        return None
    source, error = miss.source, miss.actual
    if told := clues.uncaught(miss, error):
        return told
    grouped = isinstance(Server(miss.answer, miss.case).ending.error, ExceptionGroup)
    tries = [source.parent(clause) for clause in clues.catchers(miss, error)]
    outside = any(source.has(ast.AsyncWith, each) for each in tries)
    if grouped and outside and not source.has(ast.TryStar):
        return say(
            "The `{error}` came out inside an exception group, where a plain `except` "
            "does not see it. `except*` looks there. Put its `try` around the block.",
            error=error.__name__,
        )
    if (grouped or error is TimeoutError) and source.has(ast.AsyncWith) and not outside:
        return say(
            "The `{error}` reached the caller. It is raised where the `async with` "
            "block ends. Is there an `except` for it outside that block?",
            error=error.__name__,
        )
    return None
