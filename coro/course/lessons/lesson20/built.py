"""The classes that lesson 20 builds, on which its exercises and quizzes stand."""

import asyncio
import time
from collections import deque
from itertools import count
from typing import Any

# The lesson's methods take less than asyncio's own signatures allow.
AbstractEventLoop: Any = asyncio.AbstractEventLoop


class BaseLoop(AbstractEventLoop):  # type: ignore[misc]
    def create_future(self) -> Any:
        return asyncio.Future(loop=self)

    def create_task(self, coroutine: Any, **options: Any) -> Any:
        return asyncio.Task(coroutine, loop=self, **options)

    def get_debug(self) -> bool:
        return False

    def call_exception_handler(self, details: dict[str, Any]) -> None:
        print(details["message"], repr(details.get("exception")))

    def run_until_complete(self, coroutine: Any) -> Any:
        task = self.create_task(coroutine)
        asyncio._set_running_loop(self)
        try:
            while not task.done():
                self.run_round()
        finally:
            asyncio._set_running_loop(None)
        return task.result()


class ReadyLoop(BaseLoop):
    def __init__(self) -> None:
        self.ready: deque[asyncio.Handle] = deque()

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Any:
        handle = asyncio.Handle(callback, args, self, context)
        self.ready.append(handle)
        return handle

    def fill_queue(self) -> None:
        if not self.ready:
            raise RuntimeError("deadlock: nothing can wake a task")

    def run_round(self) -> None:
        self.fill_queue()
        for _ in range(len(self.ready)):
            handle = self.ready.popleft()
            if not handle.cancelled():
                handle._run()


class ClockLoop(ReadyLoop):
    def __init__(self) -> None:
        super().__init__()
        self.timers: list[tuple[float, int, asyncio.Handle]] = []
        self.numbers = count()

    def time(self) -> float:
        return time.monotonic()

    def wait(self, seconds: float | None) -> None:
        if seconds is None:
            raise RuntimeError("deadlock: nothing can wake a task")
        time.sleep(seconds)

    def call_later(
        self, delay: float, callback: Any, *args: Any, context: Any = None
    ) -> Any:
        return self.call_at(self.time() + delay, callback, *args, context=context)
