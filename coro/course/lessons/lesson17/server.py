"""Downloads that take simulated time, may fail, and need a few turns to clean up."""

import asyncio
from typing import Any, NamedTuple

from coro.course.authoring import Log, Miss
from coro.course.lessons import on_asyncio
from coro.course.lessons.on_asyncio import END
from coro.course.simulation import now

STARTS = "the list of downloads, each with the time at which it starts,"
BUSY = "the list of downloads that have not ended when your function does"


class File(NamedTuple):
    seconds: float
    error: type[Exception] | None = None
    empty: bool = False


class Case(NamedTuple):
    files: dict[str, File]
    seconds: float | None = None  # the answer's third argument, if it has one
    cancel_at: float | None = None


class Server:
    """Runs an answer on a case, and keeps what it did with the downloads."""

    def __init__(self, answer: Any, case: Case) -> None:
        self.files = case.files
        self.starts: list[tuple[str, float]] = []
        self._tasks: dict[str, Any] = {}
        limit = [] if case.seconds is None else [case.seconds]
        self.ending = on_asyncio.run(
            lambda: answer(self.download, list(case.files), *limit),
            case.cancel_at,
            lambda: {name: task.cancelling() for name, task in self._tasks.items()},
        )
        # For each download that is left: how often its task was asked to stop.
        self.busy: dict[str, int] = self.ending.seen

    async def download(self, name: str) -> str:
        file = self.files[name]
        self.starts.append((name, now()))
        self._tasks[name] = asyncio.current_task()
        try:
            await asyncio.sleep(file.seconds)
        except asyncio.CancelledError:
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
    log.value(STARTS, sorted(server.starts), tag="starts")
    # No task says how soon an unexpected error must reach the caller.
    if not any(file.error is PermissionError for file in case.files.values()):
        log.value(END, server.ending.time, tag="end")
    log.value(BUSY, sorted(server.busy), tag="busy")


def common_slip(miss: Miss) -> str | None:
    """The mistakes that all three exercises on downloads can meet."""
    if (
        isinstance(miss.error, asyncio.InvalidStateError)
        and miss.source.mentions("TaskGroup")
        and miss.source.has("asyncio.create_task(...)")
    ):
        return (
            "That task had not ended yet. A group waits only for the tasks of its own "
            "`create_task`, and not for those of `asyncio.create_task`."
        )
    if slip := on_asyncio.asyncio_slip(miss):
        return slip
    if miss.kind != "differs":
        return None
    if miss.expected_tag == "call" and miss.how == "gives":
        if miss.expected is asyncio.CancelledError:
            return (
                "The cancellation did not reach the caller. Does an `except` catch "
                "more than the errors that you expect?"
            )
        if miss.expected is PermissionError:
            return (
                "The `PermissionError` was lost. Does an `except` catch it, or does "
                "nobody ask its task for the result?"
            )
    if miss.actual is asyncio.CancelledError and miss.case.cancel_at is None:
        return (
            "Nobody cancelled your function. Do you ask a cancelled task for its "
            "result, with `result()` or `await`? That raises `CancelledError`."
        )
    if miss.expected_tag == "call" and any(f.empty for f in miss.case.files.values()):
        return "An empty text is a result too. Does your code take it for a failure?"
    if miss.expected_tag == "starts" and len(dict(miss.actual)) < len(miss.actual):
        return "Each call of `download` is another download. Call it once for a name."
    if miss.expected_tag == "busy":
        if not all(Server(miss.answer, miss.case).busy.values()):
            return (
                "A download is left behind as an orphan. It must be cancelled and "
                "also awaited. A group does both for the tasks of `group.create_task`."
            )
        return "The downloads were cancelled, but you did not wait for their clean-up."
    return None


def one_at_a_time(miss: Miss) -> str | None:
    """For the exercises in which every download should start at time 0."""
    if miss.kind == "differs" and any(
        t for _, t in Server(miss.answer, miss.case).starts
    ):
        return (
            "A download started late, after a wait for something else. Make a task "
            "for every name before you wait for any."
        )
    return None
