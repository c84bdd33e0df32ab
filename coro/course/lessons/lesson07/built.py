"""The classes that lesson 07 builds, for the checks and quizzes that use them."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from coro.course.lessons.lesson05 import built
from coro.requests import Steps


class Task(built.Task):
    def __init__(self, id: int, coroutine: Steps, priority: float = 0) -> None:
        super().__init__(id, coroutine)
        self.priority = priority
        self.state = "ready"


class Scheduler:
    def __init__(self, policy: Any) -> None:
        self.ready = policy
        self.last_id = 0

    def spawn(self, coroutine: Steps, priority: float = 0) -> Task:
        self.last_id += 1
        task = Task(self.last_id, coroutine, priority)
        self.ready.push(task)
        return task

    def step(self) -> bool:
        if not self.ready:
            return False
        task = self.ready.pop()
        task.state = "running"
        task.step()
        if not task.done:
            self.ready.push(task)
        task.state = "done" if task.done else "ready"
        return True

    def run(self) -> None:
        while self.step():
            pass


class Line:
    def __init__(self) -> None:
        self.tasks: deque[Task] = deque()

    def push(self, task: Task) -> None:
        self.tasks.append(task)

    def pop(self) -> Task:
        return self.tasks.popleft()

    def __len__(self) -> int:
        return len(self.tasks)

    def __iter__(self) -> Iterator[Task]:
        return iter(self.tasks)
