"""The scheduler that lesson 08 ends with, on which its exercises and quizzes run.

A learner's calls reach into `tasks`, `ready` and `blocked`, so this has the lesson's
shape and not `coro`'s. The lesson's tests hold the two copies to the same behaviour.
"""

from collections import deque
from typing import Any

from coro.course.lessons.lesson05 import built as lesson05
from coro.requests import Steps, is_syscall


class Task(lesson05.Task):
    def __repr__(self) -> str:
        return f"<Task {self.id}>"


class Scheduler:
    def __init__(self) -> None:
        self.ready: deque[Task] = deque()
        self.tasks: dict[int, Task] = {}
        self.blocked: dict[Task, Task] = {}
        self.last_id = 0

    def spawn(self, coroutine: Steps) -> Task:
        self.last_id += 1
        task = self.tasks[self.last_id] = Task(self.last_id, coroutine)
        self.ready.append(task)
        return task

    def can_run(self, task: Task) -> bool:
        return not task.done and task not in self.blocked

    def end(self, task: Task) -> None:
        del self.tasks[task.id]
        self.blocked.pop(task, None)
        for waiter, target in list(self.blocked.items()):
            if target is task:
                del self.blocked[waiter]
                waiter.send_value = task.result
                self.ready.append(waiter)

    def step(self) -> bool:
        if not self.ready:
            return False
        task = self.ready.popleft()
        yielded = task.step()
        if task.done:
            self.end(task)
        elif is_syscall(yielded):  # a learner's calls stand on the notebook's SysCall
            task.send_value = yielded.handle(task, self)
        if self.can_run(task):
            self.ready.append(task)
        return True

    def run(self) -> None:
        while self.step():
            pass


class SysCall:
    def handle(self, task: Task, scheduler: Scheduler) -> Any:
        raise NotImplementedError


class GetPid(SysCall):
    def handle(self, task: Task, scheduler: Scheduler) -> int:
        return task.id


class Fork(SysCall):
    def __init__(self, coroutine: Steps) -> None:
        self.coroutine = coroutine

    def handle(self, task: Task, scheduler: Scheduler) -> Task:
        return scheduler.spawn(self.coroutine)


class Kill(SysCall):
    def __init__(self, id: int) -> None:
        self.id = id

    def handle(self, task: Task, scheduler: Scheduler) -> bool:
        victim = scheduler.tasks.get(self.id)
        if victim is None:
            return False
        victim.coroutine.close()
        victim.done = True
        if victim in scheduler.ready:
            scheduler.ready.remove(victim)
        scheduler.end(victim)
        return True


class Wait(SysCall):
    def __init__(self, target: Task) -> None:
        self.target = target

    def handle(self, task: Task, scheduler: Scheduler) -> Any:
        if self.target.done:
            return self.target.result
        scheduler.blocked[task] = self.target
        return None


GIVEN = {each.__name__: each for each in (Scheduler, SysCall, GetPid, Fork, Kill, Wait)}
