"""Random programs that the schedulers of lessons 06 and 07 and `coro` can all run."""

import random
from typing import NamedTuple

from coro.observe.queues import apply_splices

SEEDS = range(150)
VALUES = [None, None, 0, 1, "", "page"]


class Script(NamedTuple):
    """A task. Each action is a value to yield or a Script to spawn."""

    priority: int
    actions: tuple
    result: object


def program(seed):
    chance = random.Random(seed)

    def script(depth):
        actions = tuple(
            script(depth - 1)
            if depth and chance.random() < 0.2
            else chance.choice(VALUES)
            for _ in range(chance.randrange(8))
        )
        return Script(chance.randint(-1, 4), actions, chance.choice(VALUES))

    return [script(2) for _ in range(chance.randint(1, 5))]


class Run:
    """A program on a scheduler. `spawn(coroutine, priority)` must return the task."""

    def __init__(self, seed, spawn):
        self._spawn, self.tasks, self.log = spawn, [], []
        for script in program(seed):
            self.start(script)

    def start(self, script):
        coroutine = self.perform(script, len(self.tasks) + 1)
        self.tasks.append(self._spawn(coroutine, script.priority))

    def perform(self, script, number):
        self.log.append((number, "started"))
        for action in script.actions:
            if isinstance(action, Script):
                self.start(action)
            else:
                self.log.append((number, (yield action)))
        return script.result

    def play(self, scheduler):
        """Step to the end. Returns the queues on the way, the log and the results."""
        queues = [[task.id for task in scheduler.ready]]
        while scheduler.step():
            queues.append([task.id for task in scheduler.ready])
        return queues, self.log, [(task.id, task.result) for task in self.tasks]


def queues_in(trace):
    """The ready queue at the start and after each step, as the trace has it."""
    assert trace.queue == "ordered", trace.notes
    queue = list(trace.initial_queue)
    queues = [queue.copy()]
    for step in trace.steps:
        apply_splices(queue, step.queue)
        queues.append(queue.copy())
    return queues
