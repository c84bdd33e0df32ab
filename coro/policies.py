"""Policies. A policy is the ready queue, so it alone decides who runs next."""

import random
from collections import deque
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Protocol

from coro.mistakes import number, whole
from coro.task import RUNNING, Task


class Policy(Protocol):
    """What a scheduler needs of its ready queue.

    Add `__iter__`, in the order of running, and the views can show that order.
    """

    def push(self, task: Task, /) -> None:
        """Take in a task. It is still `running` only if its step has just ended."""

    def pop(self) -> Task:
        """Give up the task that runs next."""

    def __len__(self) -> int: ...


class Line:
    """A queue that tasks leave from the front. Each subclass says where they join."""

    def __init__(self) -> None:
        self.tasks: deque[Task] = deque()

    def pop(self) -> Task:
        return self.tasks.popleft()

    def __len__(self) -> int:
        return len(self.tasks)

    def __iter__(self) -> Iterator[Task]:
        return iter(self.tasks)


class RoundRobin(Line):
    """Each task in turn, for up to `quantum` steps in a row."""

    def __init__(self, quantum: int = 1) -> None:
        super().__init__()
        self.quantum = whole(quantum, "quantum", least=1)
        self.holder: Task | None = None  # who is in the middle of a turn
        self.used = 0  # steps of that turn

    def push(self, task: Task) -> None:
        if task.state is RUNNING:
            self.used = self.used + 1 if task is self.holder else 1
            self.holder = task
            if self.used < self.quantum:
                self.tasks.appendleft(task)
                return
        if task is self.holder:
            self.holder = None  # It has used its turn up, or it blocked.
        self.tasks.append(task)


class FirstCome(Line):
    """The running task until it blocks or ends, then the one that waited longest."""

    def push(self, task: Task) -> None:
        if task.state is RUNNING:
            self.tasks.appendleft(task)
        else:
            self.tasks.append(task)


class Lifo(Line):
    """The task that was queued last."""

    def push(self, task: Task) -> None:
        self.tasks.appendleft(task)


class Priority:
    """The highest priority, and ties in queue order.

    Each turn lowers a positive priority by `decay`, down to 0.
    """

    def __init__(self, decay: float = 0) -> None:
        self._decay = number(decay, "decay", least=0)
        self._heap: list[tuple[float, int, Task]] = []
        self._counter = count()

    def push(self, task: Task) -> None:
        # The counter breaks ties, so the heap never compares two tasks.
        heappush(self._heap, (-task.priority, next(self._counter), task))

    def pop(self) -> Task:
        task = heappop(self._heap)[-1]
        if task.priority > 0:
            task.priority = max(0, task.priority - self._decay)
        return task

    def __len__(self) -> int:
        return len(self._heap)

    def __iter__(self) -> Iterator[Task]:
        return iter([task for _, _, task in sorted(self._heap)])


class Shuffle:
    """A task at random, the same for the same seed. It has no order to show."""

    def __init__(self, seed: int | str) -> None:
        self._random = random.Random(seed)
        self._tasks: list[Task] = []

    def push(self, task: Task) -> None:
        self._tasks.append(task)

    def pop(self) -> Task:
        tasks, index = self._tasks, self._random.randrange(len(self._tasks))
        # Taking from the end costs the same however long the list is.
        tasks[index], tasks[-1] = tasks[-1], tasks[index]
        return tasks.pop()

    def __len__(self) -> int:
        return len(self._tasks)
