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


class _Line(deque[Task]):
    """Join at the back, leave from the front: a deque's own methods, for speed."""

    push = deque.append
    pop = deque.popleft


class RoundRobin(_Line):
    """Each task in turn, for up to `quantum` steps in a row."""

    def __init__(self, quantum: int = 1) -> None:
        self._quantum = whole(quantum, "quantum", least=1)
        self._steps_in_a_row = 0
        self._last: Task | None = None
        if quantum > 1:
            self.push = self._push_counting  # type: ignore[method-assign]

    def _push_counting(self, task: Task) -> None:
        if task.state is not RUNNING:
            if task is self._last:
                self._last = None  # it blocked, and that ended its turn
            self.append(task)
            return
        self._steps_in_a_row = self._steps_in_a_row + 1 if task is self._last else 1
        if self._steps_in_a_row < self._quantum:
            self._last = task
            self.appendleft(task)
        else:
            self._last = None
            self.append(task)


class FirstCome(_Line):
    """The running task until it blocks or ends, then the one that waited longest."""

    def push(self, task: Task) -> None:
        if task.state is RUNNING:
            self.appendleft(task)
        else:
            self.append(task)


class Lifo(_Line):
    """The task that was queued last."""

    push = deque.appendleft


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
