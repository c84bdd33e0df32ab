"""How long a step keeps the loop, apart from what is no fault of the step."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import perf_counter

FRESH = 0.01  # seconds for which a reading of `_held_up` will do


class Stopwatch:
    """`began` moves on while the garbage collector runs: a recording gives it work."""

    def __init__(self) -> None:
        self.began = self._paused = 0.0
        self._read_at = self._held_before = 0.0

    def start(self) -> None:
        self.began = perf_counter()
        if self.began - self._read_at > FRESH:
            self._held_before = _held_up()
            self._read_at = self.began = perf_counter()

    def if_at_least(self, seconds: float) -> float:
        """The step's own time, or 0 if that was shorter."""
        if (taken := perf_counter() - self.began) >= seconds:
            taken -= max(0, _held_up() - self._held_before)
        return taken if taken >= seconds else 0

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


def _held_up() -> float:
    """For how long this thread has waited for a processor. Only Linux tells."""
    with suppress(OSError), open("/proc/thread-self/schedstat", "rb") as file:
        return int(file.read().split()[1]) / 1e9
    return 0
