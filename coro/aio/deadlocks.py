"""Who waits for whom among asyncio's tasks."""

from coro.aio import private, waits
from coro.aio.primitives import Primitives
from coro.aio.tasks import Seen, Tasks
from coro.observe.facts import Stuck, Who, ahead_of, circle_in


def stuck(seen: Seen, tasks: Tasks, primitives: Primitives) -> Stuck:
    """What a task waits for, and who could end that."""
    who, wait = tasks.who(seen.id), seen.wait
    thing = seen.awaited.thing if seen.awaited else None
    if wait and wait.kind == "lock" and (owner := primitives.owners.get(thing)):
        return Stuck(who, wait, tasks.who(owner), owner not in tasks.by_id)
    if wait and wait.kind == "join":
        return Stuck(who, wait, unfinished=private.unfinished_in(thing))
    return Stuck(who, wait)


def circle_through(seen: Seen, tasks: Tasks, primitives: Primitives) -> tuple[Who, ...]:
    """The circle that this task has just closed, if it has."""
    path: dict[int, Stuck] = {}
    link: Seen | None = seen
    while link and not link.queued and link.id not in path:
        path[link.id] = stuck(link, tasks, primitives)
        ahead = ahead_of(path[link.id])
        link = tasks.by_id.get(ahead.id) if ahead else None
    return circle_in(tuple(path.values())) if link is seen else ()


def kinds_of_wait(tasks: Tasks) -> set[str]:
    """How the tasks are blocked. A wait for several tasks counts as "task"."""
    kinds = {seen.wait.kind if seen.wait else "future" for seen in tasks.live.values()}
    return {"task" if kind in waits.ON_TASKS else kind for kind in kinds}
