"""The ready queue in a trace: stored as edits, and rebuilt from them."""

from collections.abc import Iterable

from coro.observe.trace import Splice


def splices(old: list[int], new: list[int]) -> tuple[Splice, ...]:
    """The edits that turn one queue into the next."""
    if old == new:
        return ()
    kept = len(old) - 1
    if old and new[:kept] == old[1:]:  # the usual case: one leaves, some join the back
        joined = tuple(new[kept:])
        return (Splice(0, 1, ()), Splice(kept, 0, joined))[: 2 if joined else 1]

    leaving, joining = set(old).difference(new), set(new).difference(old)
    # Besides those, the task at the front or the one now at the back may have moved.
    for moved in ((), old[:1], new[-1:]):
        out, back = leaving.union(moved), joining.union(moved)
        if [id for id in old if id not in out] == [id for id in new if id not in back]:
            removed = [Splice(at, 1, ()) for at, id in enumerate(old) if id in out]
            added = [Splice(at, 0, (id,)) for at, id in enumerate(new) if id in back]
            return (*reversed(removed), *added)
    return (Splice(0, len(old), tuple(new)),)


def apply_splices(queue: list[int], edits: Iterable[Splice]) -> None:
    """Edit the queue in place."""
    for at, remove, insert in edits:
        queue[at : at + remove] = insert
