"""Telling clean-up from other code, so that a kill or a timeout can let it finish.

Clean-up is a `finally`, the end of an `async with`, or an `except` that raises again.
Python does not say whether a paused generator is in one, but its compiled code does.
"""

import dis
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise, product
from types import CodeType

from coro.coroutines import frames_of

MOST_STEPS = 10_000  # or a clean-up that never ends could never be stopped
_JUMPS_AWAY = "RETURN_VALUE", "RETURN_CONST", "RAISE_", "RERAISE", "JUMP_"


class Grace:
    """A kill or a deadline that has come, and is held back for clean-up."""

    steps = 0

    def covers(self, coroutine: object) -> bool:
        """Whether the paused coroutine may take one more step."""
        self.steps += 1
        return self.steps <= MOST_STEPS and any(
            frame.f_lasti in _clean_up(frame.f_code) for frame in frames_of(coroutine)
        )


@lru_cache(maxsize=1024)
def _clean_up(code: CodeType) -> set[int]:
    """The offsets of the yields that are part of some clean-up."""
    after, before, copies = defaultdict(list), defaultdict(list), defaultdict(list)
    raises, awaited = [], None
    for this, following in pairwise([*dis.get_instructions(code), None]):
        assert this is not None
        name, at = this.opname, this.offset
        if following and not name.startswith(_JUMPS_AWAY):
            after[at].append(following.offset)
        if this.opcode in dis.hasjrel:
            after[at].append(this.argval)
        for target in after[at]:
            before[target].append(at)
        if name == "RERAISE" or (name == "RAISE_VARARGS" and this.arg == 0):
            raises.append(at)
        elif name == "GET_AWAITABLE":
            awaited = this.arg  # the two ends of an `async with` differ only in this
        elif name == "YIELD_VALUE":
            copies[this.positions, awaited].append(at)

    # Clean-up either leads on to raising an exception again, or has been compiled
    # more than once, with a copy that only an exception can reach.
    raising, usual = _reach(raises, before), _reach([0], after)
    return {
        at + skip  # Pythons differ on which of the two a paused frame points to
        for same in copies.values()
        if raising & {*same} or (len(same) > 1 and {*same} - usual)
        for at, skip in product(same, (0, 2))
    }


def _reach(offsets: list[int], links: dict[int, list[int]]) -> set[int]:
    for offset in offsets:  # the list grows as it is read
        offsets += links.pop(offset, ())
    return set(offsets)
