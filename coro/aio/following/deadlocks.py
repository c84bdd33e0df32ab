"""Who waits for whom among asyncio's tasks."""

from coro.aio import private
from coro.aio.following import waits
from coro.aio.following.primitives import Primitives
from coro.aio.following.tasks import Seen, Tasks
from coro.observe.facts import Stuck, Who, ahead_of, circle_in
from coro.observe.frames.places import place_of

LONGEST_CIRCLE = 30  # that is looked for after a step. A deadlock names any.


def stuck(seen: Seen, primitives: Primitives) -> Stuck:
    """What a task waits for, and who could end that."""
    who, wait = seen.who, None if seen.queued else seen.wait
    if wait and wait.kind == "lock" and (owner := primitives.holder(seen.primitive)):
        return Stuck(who, wait, owner.who, owner.task is None)
    if wait and wait.kind == "join":
        return Stuck(who, wait, unfinished=private.unfinished_in(seen.primitive))
    return Stuck(who, wait)


def all_waiting(tasks: Tasks, primitives: Primitives) -> tuple[Stuck, ...]:
    """The same for every task, with its place, and the takers of its semaphore."""
    found, takers = [], {}  # thousands of tasks may wait for one semaphore
    for seen in list(tasks.live.values()):
        each = stuck(seen, primitives)._replace(place=place_of(seen.frames))
        if seen.wait and seen.wait.kind == "semaphore":
            if (key := id(seen.primitive)) not in takers:
                takers[key] = primitives.takers(seen.primitive)
            each = each._replace(takers=takers[key])
        found.append(each)
    return tuple(found)


def circle_through(seen: Seen, tasks: Tasks, primitives: Primitives) -> tuple[Who, ...]:
    """The circle that this task has just closed, if it has."""
    path: dict[int, Stuck] = {}
    link: Seen | None = seen
    while (
        link and not link.queued and link.id not in path and len(path) < LONGEST_CIRCLE
    ):
        path[link.id] = stuck(link, primitives)
        ahead = ahead_of(path[link.id])
        link = tasks.by_id.get(ahead.id) if ahead else None
    return circle_in(tuple(path.values())) if link is seen else ()


def are_knotted(tasks: Tasks, primitives: Primitives) -> bool:
    """Whether all wait for locks or tasks, and two or more of them for each other."""
    live, kinds = tasks.live.values(), ("lock", *waits.ON_TASKS)
    if not all(seen.wait and seen.wait.kind in kinds for seen in live):
        return False
    return len(circle_in(tuple(stuck(seen, primitives) for seen in live))) > 1
