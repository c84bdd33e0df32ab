"""How long a step keeps the loop, apart from the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter


class Stopwatch:
    """`began` moves on while the garbage collector runs: a recording gives it work."""

    def __init__(self) -> None:
        self.began = self._paused = 0.0

    @contextmanager
    def listening(self) -> Iterator[None]:
        # A trace is many objects that are no garbage, yet each brings a collection
        # nearer. Spacing collections out takes a fifth off the time of recording.
        first, *rest = gc.get_threshold()
        try:
            gc.callbacks.append(self._collecting)
            gc.set_threshold(first * 20, *rest)
            yield
        finally:
            gc.set_threshold(first, *rest)
            gc.callbacks.remove(self._collecting)

    def _collecting(self, phase: str, details: object) -> None:
        if phase == "start":
            self._paused = perf_counter()
        else:
            self.began += perf_counter() - self._paused
