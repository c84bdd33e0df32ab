"""Telling clean-up from other code, so that a kill or a timeout can let it finish.

A task that is cut short in a `finally` would never reach the rest of it. Python does
not say whether a paused generator is in one, but its compiled code shows it.
"""

import dis
from collections import defaultdict
from functools import lru_cache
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
    """The offsets of the yields after which an exception would be raised again.

    That is true of `finally`, the end of `async with`, and `except ...: ...; raise`.
    """
    comes_from = defaultdict(list)
    raises, yields, awaited = [], {}, None
    instructions = list(dis.get_instructions(code))
    for this, following in zip(instructions, [*instructions[1:], None], strict=True):
        name = this.opname
        if following and not name.startswith(_JUMPS_AWAY):
            comes_from[following.offset].append(this.offset)
        if this.opcode in dis.hasjrel:
            comes_from[this.argval].append(this.offset)
        elif name == "RERAISE" or (name == "RAISE_VARARGS" and this.arg == 0):
            raises.append(this.offset)
        elif name == "GET_AWAITABLE":
            awaited = this.arg  # the two ends of an `async with` differ only in this
        elif following and name == "YIELD_VALUE":
            # Pythons differ on which of the two a paused frame points to.
            yields[this.offset] = yields[following.offset] = this.positions, awaited

    for offset in raises:  # the list grows, backwards through the code
        raises += comes_from.pop(offset, ())
    # A `finally` is compiled once more for each way out that has no exception.
    places = {yields[offset] for offset in raises if offset in yields}
    return {offset for offset, place in yields.items() if place in places}
