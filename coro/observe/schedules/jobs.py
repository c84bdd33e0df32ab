"""Textbook CPU scheduling, on the real Scheduler: one step is one unit of work."""

from bisect import insort
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from statistics import fmean
from weakref import WeakKeyDictionary

from coro import mistakes
from coro.clock import TickClock
from coro.observe.on_scheduler.recorder import record
from coro.observe.trace import Trace
from coro.policies import Policy
from coro.scheduler import Scheduler
from coro.task import RUNNING, Task

MOST_WORK = 100_000

# The length of the job that each generator works through, for `ShortestJob`.
_LENGTHS: WeakKeyDictionary[object, int] = WeakKeyDictionary()


@dataclass(frozen=True)
class Job:
    """`length` units of work that arrive at time `arrival`."""

    name: str
    length: int
    arrival: int = 0
    priority: float = 0

    def __post_init__(self) -> None:
        mistakes.whole(self.length, "length", least=1)
        mistakes.whole(self.arrival, "arrival", least=0)
        mistakes.number(self.priority, "priority")


@dataclass(frozen=True)
class Simulation:
    """A run of some jobs, and the means over them."""

    trace: Trace
    mean_turnaround: float  # from arrival to the end
    mean_response: float  # from arrival to the first step
    mean_wait: float  # ready but not running


def work(left: int) -> Generator[None, None, None]:
    while left > 1:
        left -= 1
        yield


def simulate(jobs: Iterable[Job], policy: Policy) -> Simulation:
    """Run the jobs under the policy. Task ids follow the order of arrival."""
    jobs = list(jobs)
    if not jobs or not all(isinstance(job, Job) for job in jobs):
        raise TypeError("jobs must be a list of one or more, such as [Job('a', 3)].")
    total = sum(job.length for job in jobs)
    if total > MOST_WORK:
        raise ValueError(
            f"The jobs' lengths add up to {total:,}, and the limit is {MOST_WORK:,}. "
            "Divide each length and arrival by the same number."
        )
    jobs.sort(key=lambda job: job.arrival)
    scheduler = Scheduler(policy, TickClock())
    for job in jobs:
        steps = work(job.length)
        _LENGTHS[steps] = job.length
        arrive = partial(scheduler.spawn, steps, name=job.name, priority=job.priority)
        scheduler.timers.add(job.arrival, arrive)
    scheduler.timers.ring(0)
    trace = record(scheduler, max_steps=total)
    if trace.outcome != "finished":
        raise RuntimeError(f"The policy did not run every job: {trace.problem}")

    first = {step.task: step.start for step in reversed(trace.steps)}
    last = {step.task: step.end for step in trace.steps}
    numbered = list(enumerate(jobs, start=1))
    return Simulation(
        trace,
        fmean(last[id] - job.arrival for id, job in numbered),
        fmean(first[id] - job.arrival for id, job in numbered),
        fmean(last[id] - job.arrival - job.length for id, job in numbered),
    )


Place = tuple[int, int, Task]  # the work left, the order of queueing, and the job


class ShortestJob:
    """The job with the least work left. Unless `preemptive`, a job runs to its end."""

    def __init__(self, preemptive: bool = False) -> None:
        self._preemptive = preemptive
        self._queue: list[Place] = []  # sorted
        self._counter = count()
        self._left = 0  # of the job that was popped last
        self._running: Place | None = None  # that job, if it keeps its turn

    def push(self, task: Task) -> None:
        if task.state is RUNNING:
            self._running = self._place(task, self._left - 1)
        elif task.coroutine in _LENGTHS:
            insort(self._queue, self._place(task, _LENGTHS[task.coroutine]))
        else:
            raise TypeError(
                f"ShortestJob cannot know how long {task.label} will take. It is a "
                "policy for `simulate`, whose jobs state their length."
            )
        running, queue = self._running, self._queue
        if self._preemptive and running and queue and queue[0][0] < running[0]:
            insort(queue, running)
            self._running = None

    def _place(self, task: Task, left: int) -> Place:
        # The counter breaks ties, so two tasks are never compared.
        return left, next(self._counter), task

    def pop(self) -> Task:
        self._left, _, task = self._running or self._queue.pop(0)
        self._running = None
        return task

    def __len__(self) -> int:
        return len(self._queue) + (self._running is not None)

    def __iter__(self) -> Iterator[Task]:
        first = [self._running] if self._running else []
        return iter([task for _, _, task in first + self._queue])
