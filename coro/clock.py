"""Time: the two clocks, and the heap of things to do at a deadline."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import count

from coro.mistakes import number
from coro.task import Task

# A wait is cut into pieces this long, since Jupyter on Windows cannot interrupt one.
LONGEST_NAP = 0.05


class RealClock:
    """Seconds since the clock was made."""

    def __init__(self) -> None:
        self.tick = 0  # Steps take real time, so there is none to add.
        self._zero = time.perf_counter()

    @property
    def now(self) -> float:
        return time.perf_counter() - self._zero

    def after(self, seconds: float) -> float:
        """The time `seconds` after the end of the current step."""
        return self.now + seconds

    def seconds_until(self, deadline: float) -> float:
        """How long a wait for the deadline really takes."""
        return max(0, deadline - self.now)

    def wait_until(self, deadline: float) -> None:
        while left := self.seconds_until(deadline):
            time.sleep(min(left, LONGEST_NAP))


class TickClock:
    """Simulated time: each step lasts `tick`, and time jumps when all tasks sleep."""

    def __init__(self, tick: float = 1) -> None:
        self.tick = number(tick, "tick", least=0)
        self.now: float = 0

    def after(self, seconds: float) -> float:
        """The time `seconds` after the end of the current step."""
        # Rounding makes three ticks of 0.1 equal to a sleep of 0.3.
        return round(self.now + self.tick + seconds, 12)

    def seconds_until(self, deadline: float) -> float:
        """How long a wait for the deadline really takes."""
        return math.inf if deadline == math.inf else 0

    def wait_until(self, deadline: float) -> None:
        self.now = max(self.now, deadline)


Clock = RealClock | TickClock
Action = Callable[[], object]


@dataclass(eq=False, repr=False)
class Timer:
    """Something to do at a deadline, unless it is cancelled first."""

    _timers: "Timers"
    deadline: float
    action: Action | None  # None once it has rung or been cancelled
    task: Task | None  # whose sleep or timeout it is

    def ring(self) -> None:
        """Do it now, whatever the time, unless it has rung or been cancelled."""
        if (action := self.action) is not None:
            self.cancel()
            action()

    def cancel(self) -> None:
        if self.action is not None:
            self.action = None
            self._timers.discard_one()

    def __str__(self) -> str:
        return "the end of its sleep"


class Timers:
    """Timers, earliest first. The one at the top of the heap is always pending."""

    def __init__(self) -> None:
        self.heap: list[tuple[float, int, Timer]] = []
        self._counter = count()
        self._spent = 0

    def add(self, deadline: float, action: Action, task: Task | None = None) -> Timer:
        timer = Timer(self, deadline, action, task)
        if deadline == math.inf:
            timer.action = None  # It never rings, so it must not keep run() waiting.
        else:
            # The counter breaks ties, so the heap never compares two timers.
            heappush(self.heap, (deadline, next(self._counter), timer))
        return timer

    def ring(self, now: float) -> None:
        """Do what is due."""
        while self.heap and self.heap[0][0] <= now:
            self.heap[0][-1].ring()

    def discard_one(self) -> None:
        """Note a timer that is spent. Digging it out of the heap now would be slow."""
        self._spent += 1
        while self.heap and self.heap[0][-1].action is None:
            heappop(self.heap)
            self._spent -= 1
        if self._spent > len(self.heap) // 2:
            self.heap = [entry for entry in self.heap if entry[-1].action is not None]
            heapify(self.heap)
            self._spent = 0
