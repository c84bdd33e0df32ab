"""Reading a policy's order after each step, as edits of the order before."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Any

from coro.observe.queues import splices
from coro.observe.trace import Queue, Splice
from coro.policies import FirstCome, Lifo, Priority, RoundRobin
from coro.task import Task

SHORT = 30  # a queue this short is simply listed again


class PolicyQueue:
    """Listing a long queue at every step would take quadratic time.

    So where the policy's rule is known, this follows the tasks that come and go.
    """

    def __init__(self, policy: Any) -> None:
        self._policy = policy
        self._order: list[Task] = []
        self._moves: list[tuple[Task, bool]] = []  # and whether it joined
        self.kind: Queue = "ordered" if isinstance(policy, Iterable) else "unordered"

    def joined(self, task: Task) -> None:
        self._moves.append((task, True))

    def left(self, task: Task) -> None:
        self._moves.append((task, False))

    def edits(self, ran: Task | None = None) -> list[Splice]:
        """What has changed since the last call. `ran` took the step in between."""
        moves, self._moves = self._moves, []
        if self.kind == "unordered":
            return []
        order, edits = self._order, []
        if len(order) > SHORT and hasattr(self._policy, "place_of"):
            moves[1:] = sorted(
                moves[1:], key=lambda move: self._policy.place_of(move[0])
            )
        for task, joined in moves if len(order) > SHORT else ():
            if not joined and order[0] is task:
                del order[0]
                edits.append(Splice(0, 1, ()))
            elif joined and (place := self._place(task, ran)) is not None:
                order.insert(place, task)
                edits.append(Splice(place, 0, (task.id,)))
            else:
                break
        if edits and len(edits) == len(moves) and len(order) == len(self._policy):
            return [] if ran and edits == _stays(ran) else edits
        self._order = list(self._policy)
        return [*edits, *splices([t.id for t in order], [t.id for t in self._order])]

    def _place(self, task: Task, ran: Task | None) -> int | None:
        policy, order = self._policy, self._order
        if type(policy) is Priority:
            return bisect_right(order, -task.priority, key=lambda each: -each.priority)
        if hasattr(policy, "place_of"):
            return int(policy.place_of(task))
        if type(policy) is Lifo:
            return 0
        if type(policy) in (RoundRobin, FirstCome):
            return 0 if task is ran and task is next(iter(policy)) else len(order)
        return None


def _stays(task: Task) -> list[Splice]:
    return [Splice(0, 1, ()), Splice(0, 0, (task.id,))]
