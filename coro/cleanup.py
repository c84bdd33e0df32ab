"""Telling clean-up from other code, so that a kill or a timeout can let it finish.

Clean-up is a `finally`, the end of an `async with`, or an `except` that must raise.
Python does not say whether a paused generator is in one, but its compiled code does.
"""

import dis
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from gc import get_referents
from itertools import pairwise, product
from types import AsyncGeneratorType, CodeType
from typing import Any

from coro.coroutines import frames_of

MOST_STEPS = 10_000  # With no limit, an endless clean-up could never be stopped.
_ERRORS = Exception, BaseExceptionGroup  # A kill or an interrupt is no error.
_GOES_ELSEWHERE = "RAISE_", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD"
_ASSERT_FAILS = ("LOAD_ASSERTION_ERROR", ""), ("LOAD_COMMON_CONSTANT", "AssertionError")


class Grace:
    """A kill or a deadline that has come, and is held back for clean-up."""

    steps = 0

    def covers(self, coroutine: object) -> bool:
        """Whether the paused coroutine may take one more step."""
        self.steps += 1
        return self.steps <= MOST_STEPS and any(
            frame.f_lasti in _clean_up(frame.f_code)
            for _, frame in frames_of(coroutine)
        )


def errors_leaving(coroutine: object) -> list[BaseException]:
    """The errors that a paused coroutine has in hand, and that it may yet raise."""
    found: list[BaseException] = []
    for link, frame in frames_of(coroutine):
        flow = _flow(frame.f_code)
        # Only the collector can see them. It lists the innermost handler's error last.
        held = reversed(get_referents(link))
        errors = {
            id(each): each for each in held if issubclass(type(each), BaseException)
        }
        at = frame.f_lasti
        may_raise = [flow.may_raise(at, handler) for handler in flow.around(at)]
        for is_leaving, error in zip(may_raise, errors.values(), strict=False):
            if is_leaving and isinstance(error, _ERRORS):
                found.append(error)
            elif isinstance(link, AsyncGeneratorType) and not any(may_raise):
                # An `async with` further out threw it in, and here it is dealt with.
                found = [each for each in found if each is not error]
    return found


@lru_cache(maxsize=1024)
def _clean_up(code: CodeType) -> set[int]:
    """The offsets of the yields that are part of some clean-up."""
    flow, copies, awaited = _flow(code), defaultdict(list), None
    # A `finally` is compiled once for each way into it, and one copy is a handler.
    for at, op in flow.ops.items():
        if op.opname == "GET_AWAITABLE":
            awaited = op.arg  # the two ends of an `async with` differ only in this
        elif op.opname == "YIELD_VALUE":
            copies[op.positions, awaited].append(at)
            awaited = None
    return {
        at + skip  # Pythons differ on which of the two a paused frame points to
        for same in copies.values()
        if any(map(flow.cleans_up, same))
        for at, skip in product(same, (0, 2))
    }


class Flow:
    """Where compiled code goes from each offset, with an exception and without.

    A handler is known here by the offset to which an exception inside it goes.
    """

    def __init__(self, code: CodeType) -> None:
        listing: Any = dis.Bytecode(code)
        self.ops = {op.offset: op for op in listing}
        self.next = dict(pairwise(self.ops))
        self.on_error = {
            at: entry.target
            for entry in listing.exception_entries
            for at in range(entry.start, entry.end)
        }
        self.handlers, self.excepts, self.raises = set(), set(), set()
        is_assert = False
        for at, op in self.ops.items():
            if op.opname == "RAISE_VARARGS":
                if not is_assert:
                    self.raises.add(at)
                is_assert = False
            elif (op.opname, op.argrepr) in _ASSERT_FAILS:
                is_assert = True
            elif op.opname == "PUSH_EXC_INFO":
                self.handlers.add(self.on_error[at])
                if self.ops[self.next[at]].opname == "POP_TOP":  # a bare `except:`
                    self.excepts.add(self.on_error[at])
            elif op.opname in ("CHECK_EXC_MATCH", "CHECK_EG_MATCH"):
                self.excepts.add(self.on_error[at])

    def cleans_up(self, at: int) -> bool:
        return any(self._must_raise(at, handler) for handler in self.around(at))

    def around(self, at: int) -> Iterator[int]:
        """The handlers that an offset is inside, the innermost first."""
        while at in self.on_error:
            starts, at = self.ops[at].opname == "PUSH_EXC_INFO", self.on_error[at]
            if at in self.handlers and not starts:
                yield at

    def may_raise(self, at: int, handler: int) -> bool:
        # A bare `raise` in an inner handler passes on that handler's own error.
        return handler not in self.excepts or any(
            self.ops[each].arg or next(self.around(each), handler) == handler
            for each in self.raises & self._ahead(at, handler, with_suppresses=True)
        )

    def _must_raise(self, at: int, handler: int) -> bool:
        return handler not in self.excepts or (
            self.may_raise(at, handler)
            and not any(
                self._leaves(each, handler)
                for each in self._ahead(at, handler, with_suppresses=False)
            )
        )

    def _leaves(self, at: int, handler: int) -> bool:
        """Whether an `except` ends here, with its error dealt with."""
        return self.ops[at].opname == "POP_EXCEPT" and handler not in self.around(at)

    def _ahead(self, start: int, handler: int, with_suppresses: bool) -> set[int]:
        """The offsets that can follow `start`, until the handler ends."""
        ahead, seen = {start}, set[int]()
        while ahead := ahead - seen:
            seen.add(at := ahead.pop())
            if self._leaves(at, handler):
                continue
            op, catch = self.ops[at], self.ops[self.on_error.get(at, at)]
            if not op.opname.startswith(_GOES_ELSEWHERE):
                ahead.add(self.next[at])
            if op.opcode in dis.hasjrel:
                ahead.add(op.argval)
            # An inner `try` goes on after an exception, and so does an `async for`.
            goes_on = catch.opname == "PUSH_EXC_INFO" or op.opname == "GET_ANEXT"
            if goes_on and handler in self.around(catch.offset):
                following = self.ops[self.next[catch.offset]]
                if with_suppresses or following.opname != "WITH_EXCEPT_START":
                    ahead.add(catch.offset)
        return seen


_flow = lru_cache(maxsize=1024)(Flow)
