"""Who waits where in a program that is stuck, with the likeliest causes first."""

from collections.abc import Hashable, Iterator, Sequence

from coro.observe import wording
from coro.observe.facts import Signal, Stuck
from coro.observe.messages import counted, say

MOST_GROUPS = 30
# A service that is well has tasks that sleep or wait for clients, so those come last.
RANKS = {
    **dict.fromkeys(("lock", "semaphore"), 0),
    **dict.fromkeys(("task", "tasks", "gather", "group"), 2),
    **dict.fromkeys(("library", "readable", "socket", "sleep"), 3),
}


def at_signal(signal: Signal) -> list[str]:
    """The task that was running, and all that waited."""
    lines = waits(signal.waiting, signal.time)
    if signal.running:
        running = say("{task} is running", task=wording.task(signal.running))
        lines.insert(0, wording.at(signal.place, running))
    return lines


def waits(stuck: Sequence[Stuck], now: float = 0) -> list[str]:
    """A few lines for each group of tasks that wait alike at one line of code."""
    holders = {each.holder for each in stuck}
    holders.update(taker.task for each in stuck for taker in each.takers or ())
    groups: dict[Hashable, list[Stuck]] = {}
    # One that holds what others want speaks for its group.
    for each in sorted(stuck, key=lambda each: each.task not in holders):
        wait = each.wait and each.wait._replace(deadline=None)
        # Each lock or semaphore has its own holders, so each needs its own group.
        what = wait.kind if wait and _rank(each) > 0 else wait
        groups.setdefault((each.place, what, each.holder), []).append(each)
    ranked = sorted(groups.values(), key=lambda group: (_rank(group[0]), -len(group)))
    lines = [line for group in ranked[:MOST_GROUPS] for line in _told(group, now)]
    if more := sum(map(len, ranked[MOST_GROUPS:])):
        lines.append(say("and {n:,} more", n=more))
    return lines


def _rank(stuck: Stuck) -> int:
    return RANKS.get(stuck.wait.kind, 1) if stuck.wait else 1


def _told(group: list[Stuck], now: float) -> Iterator[str]:
    first = group[0]
    line, *details = wording.deadlock((first,))
    yield wording.at(first.place, line)
    if first.wait and first.wait.deadline is not None:
        seconds = max(0, first.wait.deadline - now)
        yield "  " + say("a timeout ends its wait in {n:,.1f} s", n=seconds)
    yield from details
    if others := [each.task for each in group[1:]]:
        yield "  " + counted(
            "{tasks} waits at this line too",
            "{tasks} wait at this line too",
            len(others),
            tasks=wording.some(others),
        )
