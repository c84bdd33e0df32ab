"""What the guard needs from the operating system: a tick, and a cap on memory."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from types import FrameType

TICK = 0.1
MEMORY = 256 * 2**20

OnTick = Callable[[FrameType | None], None]


def ticking(on_tick: OnTick) -> AbstractContextManager[None]:
    """Call `on_tick` in this thread every TICK seconds, even during a sleep."""
    if threading.current_thread() is not threading.main_thread():
        return nullcontext()  # Signals reach the main thread only.
    return _by_thread(on_tick) if sys.platform == "win32" else _by_alarm(on_tick)


@contextmanager
def _by_alarm(on_tick: OnTick) -> Iterator[None]:
    handler = signal.signal(signal.SIGALRM, lambda number, frame: on_tick(frame))
    timer = signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, *timer)


@contextmanager
def _by_thread(on_tick: OnTick) -> Iterator[None]:
    """Windows has no alarm, and only SIGINT wakes its `time.sleep`."""
    ours, finished = threading.Event(), threading.Event()

    def send() -> None:
        while not finished.wait(TICK):
            ours.set()
            signal.raise_signal(signal.SIGINT)

    def receive(number: int, frame: FrameType | None) -> None:
        if not ours.is_set():
            raise KeyboardInterrupt
        ours.clear()
        on_tick(frame)

    handler = signal.signal(signal.SIGINT, receive)
    sender = threading.Thread(target=send, daemon=True)
    sender.start()
    try:
        yield
    finally:
        finished.set()
        sender.join()
        signal.signal(signal.SIGINT, handler)


@contextmanager
def memory_capped() -> Iterator[None]:
    """Turn runaway growth into a MemoryError. Only Linux enforces such a cap.

    `list(itertools.count())` runs no line and heeds no signal, so nothing else ends it.
    """
    if sys.platform != "linux":
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    pages = int(Path("/proc/self/statm").read_bytes().split()[5])
    cap = pages * resource.getpagesize() + MEMORY
    if soft == resource.RLIM_INFINITY or cap < soft:
        resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))
