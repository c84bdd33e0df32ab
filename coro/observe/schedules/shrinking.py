"""Making a schedule that goes wrong short, and as plain as it can be."""

from collections import deque
from contextlib import suppress
from typing import Any

from coro.observe.schedules.gaps import raised_at
from coro.observe.schedules.runs import ORDER, Choice, Ending, Run
from coro.observe.schedules.search import Search

MOST_RUNS = 400
MOST_STEPS = 60_000


class Loosely:
    """Takes those of the wishes that can still happen, and then plain choices."""

    def __init__(self, wishes: list[Any]) -> None:
        self._wishes = deque(wishes)
        self._picks: list[int] = []
        self.detours = 0

    def choose(self, run: Run, step: int) -> Choice:
        while self._wishes:
            wish: Choice = self._wishes.popleft()
            if wish in run.choices:
                self.detours += wish != run.choices[0]
                return wish
            if isinstance(wish, tuple) and wish[0] == ORDER:
                self._picks = list(wish[1:])
            elif len(run.choices) == 1:
                self._wishes.appendleft(wish)
                break
        return run.choices[0]

    def pick(self, members: int) -> int:
        picked = self._picks.pop(0) % members if self._picks else 0
        self.detours += picked > 0
        return picked


def shrunk(
    search: Search, schedule: list[Choice], ending: Ending
) -> tuple[list[Choice], Ending]:
    """Leave out ever smaller parts, for as long as the run goes wrong in this way."""
    fault, best = _fault(ending), (len(schedule), len(schedule))
    runs = steps = 0
    size = len(schedule)
    # Ctrl+C keeps the best so far.
    with suppress(KeyboardInterrupt), search.ready():
        while size:
            end, before = len(schedule), best
            while end > 0 and runs < MOST_RUNS and steps < MOST_STEPS:
                guide = Loosely(schedule[: max(0, end - size)] + schedule[end:])
                _, other = search.run(guide)
                cost = len(search.schedule), guide.detours
                runs, steps = runs + 1, steps + cost[0]
                if cost < best and _fault(other) == fault:
                    schedule, ending, best = search.schedule, other, cost
                end = min(end - size, len(schedule))
            if best == before:
                size //= 2
    return schedule, ending


def _fault(ending: Ending) -> object:
    errors = [(type(error), raised_at(error)) for error in ending.failures.values()]
    return errors[:1], ending.deadlock, ending.stopped
