"""A progress bar, which in a log is a few plain lines."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count as counting

from coro.observe.messages import counted

WIDTH = 20


@contextmanager
def progress_bar(total: int, noun: str) -> Iterator[Callable[[], None]]:
    """Gives a function to call as each of `total` things is done."""
    in_place, done = sys.stderr.isatty(), counting()

    def filled(number: int) -> int:
        return WIDTH * number // max(total, 1)

    whole = counted("{n:,} {noun}", "{n:,} {noun}s", total, noun=noun)

    def advance() -> None:
        number = next(done)
        line = f"[{'#' * filled(number):.<{WIDTH}}] {number:,} of {whole}"
        if in_place:
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        elif filled(number) != filled(number - 1):
            print(line, file=sys.stderr, flush=True)

    advance()
    try:
        yield advance
    finally:
        if in_place:
            print(file=sys.stderr)
