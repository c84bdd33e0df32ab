"""Reading a policy's order after each step, as edits of the order before."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from coro.observe.queues import splices
from coro.observe.trace import Queue, Splice
from coro.policies import Line, Priority
from coro.task import Task

SHORT = 30  # A queue this short is simply listed again.


class PolicyQueue:
    """Listing a long queue at every step would take quadratic time.

    So of a policy in which no task overtakes another while both wait, this finds only
    the places of those that have joined.
    """

    def __init__(self, policy: Any) -> None:
        self._policy = policy
        self._order: list[Task] = []
        self._joined: dict[Task, None] = {}  # a set that keeps its order
        self.kind: Queue = "ordered" if isinstance(policy, Iterable) else "unordered"

    def joined(self, task: Task) -> None:
        self._joined[task] = None

    def left(self, task: Task) -> None:
        self._joined.pop(task, None)

    def edits(self, ran: Task | None = None) -> list[Splice]:
        """What has changed since the last call. `ran` took the step in between."""
        joined, self._joined = self._joined, {}
        if self.kind == "unordered":
            return []
        order, edits = self._order, []
        if len(order) > SHORT and (places := self._places(joined)) is not None:
            if order[0] is ran:
                del order[0]
                edits.append(Splice(0, 1, ()))
            for place, task in places:
                order.insert(place, task)
                edits.append(Splice(place, 0, (task.id,)))
            if len(order) == len(self._policy):
                stayed = ran and edits == [Splice(0, 1, ()), Splice(0, 0, (ran.id,))]
                return [] if stayed else edits
        self._order = list(self._policy)
        return [*edits, *splices([t.id for t in order], [t.id for t in self._order])]

    def _places(self, joined: Collection[Task]) -> Iterable[tuple[int, Task]] | None:
        """Where to insert each in turn. None if only a full listing can tell."""
        policy = self._policy
        if type(policy) is Priority:  # A heap cannot say where an entry will come out.
            return (
                (bisect_right(self._order, _rank(task), key=_rank), task)
                for task in joined
            )
        if isinstance(policy, Line):
            return sorted(_near_the_ends(policy, joined))
        if hasattr(policy, "place_of"):
            return sorted((policy.place_of(task), task) for task in joined)
        return None


def _rank(task: Task) -> float:
    return -task.priority


def _near_the_ends(line: Line, wanted: Collection[Task]) -> Iterator[tuple[int, Task]]:
    """Look in from both ends of a line at once, until all are found."""
    missing, n = set(wanted), 0
    while missing and n < len(line):
        for place in n, len(line) - 1 - n:
            if (task := line.tasks[place]) in missing:
                missing.remove(task)
                yield place, task
        n += 1
