"""The `Task` that lesson 05 builds, for the checks and quizzes that hand one out."""

from typing import Any

from coro.requests import Steps


class Task:
    def __init__(self, id: int, coroutine: Steps) -> None:
        self.id = id
        self.coroutine = coroutine
        self.send_value: Any = None
        self.done = False
        self.result: Any = None

    def step(self) -> Any:
        value, self.send_value = self.send_value, None
        try:
            return self.coroutine.send(value)
        except StopIteration as stop:
            self.done = True
            self.result = stop.value
