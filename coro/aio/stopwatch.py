"""How long a step keeps the loop."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter


class Stopwatch:
    """Leaves out the garbage collector, to which a recording gives much more work."""

    def __init__(self) -> None:
        self._began = self._paused = 0.0

    def start(self) -> None:
        self._began = perf_counter()

    def read(self) -> float:
        return perf_counter() - self._began

    @contextmanager
    def listening(self) -> Iterator[None]:
        gc.callbacks.append(self._collecting)
        try:
            yield
        finally:
            gc.callbacks.remove(self._collecting)

    def _collecting(self, phase: str, details: object) -> None:
        if phase == "start":
            self._paused = perf_counter()
        else:
            self._began += perf_counter() - self._paused
