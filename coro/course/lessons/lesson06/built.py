"""The `Scheduler` that lesson 06 builds, for checks and quizzes that hand one out."""

from collections import deque

from coro.course.lessons.lesson05.built import Task
from coro.requests import Steps


class Scheduler:
    def __init__(self) -> None:
        self.ready: deque[Task] = deque()
        self.last_id = 0

    def spawn(self, coroutine: Steps) -> Task:
        self.last_id += 1
        task = Task(self.last_id, coroutine)
        self.ready.append(task)
        return task

    def step(self) -> bool:
        if not self.ready:
            return False
        task = self.ready.popleft()
        task.step()
        if not task.done:
            self.ready.append(task)
        return True

    def run(self) -> None:
        while self.step():
            pass
